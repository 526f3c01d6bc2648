/**
 * The three classes that {@code yarn-site.xml} names, and what ties them to a NodeManager of any
 * supported version.
 */
package dev.crossfade.yarn;
