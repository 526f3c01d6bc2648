/** Shows over JMX whether a Hadoop 3 daemon can be downgraded. */
package dev.crossfade.patch.interop.storage;
