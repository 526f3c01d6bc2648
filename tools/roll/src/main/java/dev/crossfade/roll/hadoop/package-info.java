/** A roll's view of a running Hadoop, through its own RPC, JMX and REST. */
package dev.crossfade.roll.hadoop;
