/** The text that the tools read and write for operators. */
package dev.crossfade.cluster.text;
