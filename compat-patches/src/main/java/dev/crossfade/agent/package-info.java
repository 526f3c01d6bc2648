/** The engine: it decides which patches a Hadoop needs, weaves them, and reports the outcomes. */
package dev.crossfade.agent;
