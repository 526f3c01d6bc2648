/**
 * Proves on a copy of a NameNode's image and edits that another Hadoop makes the same namespace of
 * them. {@link dev.crossfade.roll.image.ImageCheck} is the entry point.
 */
package dev.crossfade.roll.image;
