/** Makes a failed application's diagnostics say what broke, and on which runtime. */
package dev.crossfade.patch.extras.diagnostics;
