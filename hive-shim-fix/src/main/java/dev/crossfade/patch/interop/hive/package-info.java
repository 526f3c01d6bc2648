/**
 * Patches to the classes of old Hive. What they copy into Hive works on Hadoop 2 as well, since
 * Hive ships a patched jar to containers of any runtime.
 */
package dev.crossfade.patch.interop.hive;
