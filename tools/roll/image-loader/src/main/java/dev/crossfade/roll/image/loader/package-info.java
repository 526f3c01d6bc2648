/**
 * Loads a copy of a NameNode's storage with the Hadoop on the class path, and lists the namespace
 * in a form that every release from 2.7 on gives alike.
 */
package dev.crossfade.roll.image.loader;
