/** {@code crossfade policy}: shows, publishes and explains the cluster's policy. */
package dev.crossfade.jobs.policy;
