/** The commands {@code doctor}, {@code diff} and {@code compare}. */
package dev.crossfade.it.checks;
