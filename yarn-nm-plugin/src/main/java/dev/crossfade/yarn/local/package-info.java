/** Files that a node keeps on its own disks, and the checks that they pass before it uses them. */
package dev.crossfade.yarn.local;
