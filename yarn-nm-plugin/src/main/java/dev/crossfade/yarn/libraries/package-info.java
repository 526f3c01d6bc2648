/**
 * Keeps a copy of each Hadoop 3 runtime that lends Hadoop 2's libraries, and puts the containers of
 * old jobs on it.
 */
package dev.crossfade.yarn.libraries;
