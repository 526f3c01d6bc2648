/** Runtimes: a name for a Hadoop home with its JDK, configuration and native libraries. */
package dev.crossfade.selector.runtime;
