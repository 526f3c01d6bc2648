/** The sandbox on which the other tests run. */
package dev.crossfade.it.sandbox;
