/** The commands {@code roll} and {@code rehearse}, on whole clusters. */
package dev.crossfade.it.roll;
