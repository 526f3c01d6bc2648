/** What old jobs rely on beyond the signatures of Hadoop's public API. */
package dev.crossfade.patch.interop.jobs;
