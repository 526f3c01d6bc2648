/** The Java agent that every JVM of a sandbox loads. It changes the JDK only, never Hadoop. */
package dev.crossfade.sandbox.agent;
