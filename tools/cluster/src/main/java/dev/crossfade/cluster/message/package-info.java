/**
 * Parts of the messages that the libraries write for an operator: short lists, quoted shell words
 * and advice on memory.
 */
package dev.crossfade.cluster.message;
