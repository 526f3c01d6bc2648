/**
 * Reads, publishes and applies a cluster's policy from an operator's host. Start at {@link
 * dev.crossfade.jobs.policy.PolicyAdmin}.
 */
package dev.crossfade.jobs.policy;
