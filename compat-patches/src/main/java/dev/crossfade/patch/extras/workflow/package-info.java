/** Ties an application to the one that submitted it, so that both can run on one runtime. */
package dev.crossfade.patch.extras.workflow;
