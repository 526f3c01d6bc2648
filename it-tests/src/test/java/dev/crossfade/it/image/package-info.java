/** Support for the tests of {@code crossfade check-image}. */
package dev.crossfade.it.image;
