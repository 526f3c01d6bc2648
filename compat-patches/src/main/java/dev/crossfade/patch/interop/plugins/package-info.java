/** Lets Hadoop 3 call the plugins that a site built for Hadoop 2. */
package dev.crossfade.patch.interop.plugins;
