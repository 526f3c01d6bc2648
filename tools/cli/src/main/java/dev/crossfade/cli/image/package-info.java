/** {@code crossfade check-image}. */
package dev.crossfade.cli.image;
