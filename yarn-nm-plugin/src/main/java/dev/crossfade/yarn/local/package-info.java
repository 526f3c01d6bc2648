/**
 * Files that a node makes and keeps on its own disks, and the checks that they pass before it uses
 * them.
 */
package dev.crossfade.yarn.local;
