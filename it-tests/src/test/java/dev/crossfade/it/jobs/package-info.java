/** MapReduce jobs of stock clients, on nodes and runtimes of both versions. */
package dev.crossfade.it.jobs;
