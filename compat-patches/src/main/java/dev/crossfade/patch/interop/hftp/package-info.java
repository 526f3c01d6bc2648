/** HFTP, the read-only file system over HTTP that Hadoop 3 has removed in favour of WebHDFS. */
package dev.crossfade.patch.interop.hftp;
