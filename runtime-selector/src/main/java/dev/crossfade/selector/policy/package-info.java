/** The policy, its text form, and the order in which it decides an application's runtime. */
package dev.crossfade.selector.policy;
