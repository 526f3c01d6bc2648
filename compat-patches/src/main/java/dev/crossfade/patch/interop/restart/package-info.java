/** Makes a later NodeManager leave its containers running when it stops, as 2.7 does. */
package dev.crossfade.patch.interop.restart;
