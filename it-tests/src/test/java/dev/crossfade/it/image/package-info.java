/** The command {@code crossfade check-image}. */
package dev.crossfade.it.image;
