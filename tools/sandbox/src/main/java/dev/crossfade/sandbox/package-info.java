/**
 * Real Hadoop daemons as separate processes on loopback, each on a version of its own. Start at
 * {@link dev.crossfade.sandbox.Sandbox}.
 */
package dev.crossfade.sandbox;
