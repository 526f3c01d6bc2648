/** Applications for rehearsals. They are built once against Hadoop 2.7, as a user's old job is. */
package dev.crossfade.sandbox.jobs;
