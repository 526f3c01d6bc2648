/**
 * Adds to the diagnostics of an ApplicationMaster's container that has died: the error in its logs,
 * and the notice of its runtime.
 */
package dev.crossfade.yarn.diagnostics;
