/**
 * Until the commit, Hadoop 3's schedulers read their files, and place applications, as Hadoop 2's
 * did. They log a warning for each thing that they will read differently afterwards.
 */
package dev.crossfade.patch.interop.scheduler;
