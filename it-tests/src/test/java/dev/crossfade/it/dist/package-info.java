/** The contents of the distribution. */
package dev.crossfade.it.dist;
