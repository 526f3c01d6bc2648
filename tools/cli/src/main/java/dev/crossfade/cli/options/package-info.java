/** Options that several commands share. */
package dev.crossfade.cli.options;
