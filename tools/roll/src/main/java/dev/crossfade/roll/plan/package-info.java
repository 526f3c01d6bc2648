/** What a roll will do, and in which order. Nothing here calls a cluster. */
package dev.crossfade.roll.plan;
