/** Keeps the state stores of ResourceManagers and NodeManagers readable by Hadoop 2. */
package dev.crossfade.patch.formats.yarn;
