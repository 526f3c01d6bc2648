/** {@code crossfade jobs}, which says how the recorded jobs fare on each runtime. */
package dev.crossfade.cli.jobs;
