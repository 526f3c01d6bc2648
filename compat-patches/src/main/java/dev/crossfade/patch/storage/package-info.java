/**
 * What all daemons with state share: the marker that says which Hadoop 2 a store is kept for, and
 * the JMX bean that says whether it can go back. Each daemon's own patch keeps and repairs its
 * store.
 */
package dev.crossfade.patch.storage;
