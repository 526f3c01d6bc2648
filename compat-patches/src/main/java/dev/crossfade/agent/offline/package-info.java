/** Tools that weave patches outside any Hadoop JVM, for the {@code crossfade} command. */
package dev.crossfade.agent.offline;
