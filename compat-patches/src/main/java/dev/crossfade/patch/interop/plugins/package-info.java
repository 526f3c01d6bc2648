/** Lets Hadoop 3's daemons call the plugins that a site built for Hadoop 2. */
package dev.crossfade.patch.interop.plugins;
