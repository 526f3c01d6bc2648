/**
 * What all daemons with state share: the marker that says which Hadoop 2 a store is kept for, and
 * the JMX bean that says whether it can be downgraded. It holds no patch.
 */
package dev.crossfade.patch.common.storage;
