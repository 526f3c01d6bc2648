/**
 * One class for each fault, in the package {@code GROUP.AREA}. To add a patch, write that class and
 * its test, and name the class in the engine's {@code PatchList}.
 */
package dev.crossfade.patch;
