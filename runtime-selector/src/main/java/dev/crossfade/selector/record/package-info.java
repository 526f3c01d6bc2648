/** The record that each finished application leaves, and its stored form. */
package dev.crossfade.selector.record;
