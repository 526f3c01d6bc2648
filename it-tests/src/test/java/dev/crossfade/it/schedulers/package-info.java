/** Each release's own schedulers, on generated files, in ResourceManagers without nodes. */
package dev.crossfade.it.schedulers;
