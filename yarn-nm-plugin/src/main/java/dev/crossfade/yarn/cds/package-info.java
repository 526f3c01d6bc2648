/** Class data sharing: archives of a runtime's classes, from which containers start sooner. */
package dev.crossfade.yarn.cds;
