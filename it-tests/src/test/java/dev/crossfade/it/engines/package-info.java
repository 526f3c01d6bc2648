/** The engines that users run, on each runtime. */
package dev.crossfade.it.engines;
