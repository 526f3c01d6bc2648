/** The engines that users run, and what their tests share. */
package dev.crossfade.it.engines;
