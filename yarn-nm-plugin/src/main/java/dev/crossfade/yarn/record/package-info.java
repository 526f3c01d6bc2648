/**
 * Records each finished application, and runs the guard on the records. A few NodeManagers of a
 * cluster do this in the background, and no launch waits for it.
 */
package dev.crossfade.yarn.record;
