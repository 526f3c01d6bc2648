/** The command that tries the agent's patches on a Hadoop that is not running. */
package dev.crossfade.cli.patches;
