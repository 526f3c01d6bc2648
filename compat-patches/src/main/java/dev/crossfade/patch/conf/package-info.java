/** Patches to how one version reads the settings and defaults of the other. */
package dev.crossfade.patch.conf;
