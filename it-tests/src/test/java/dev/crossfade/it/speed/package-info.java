/** Benchmarks, which {@code mvn verify -Pbenchmark} runs. */
package dev.crossfade.it.speed;
