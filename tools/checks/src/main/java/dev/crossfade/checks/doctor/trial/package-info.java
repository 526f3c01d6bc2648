/**
 * Starts a Hadoop's daemons with a site's scripts, settings and jars, where they can reach and
 * change nothing.
 */
package dev.crossfade.checks.doctor.trial;
