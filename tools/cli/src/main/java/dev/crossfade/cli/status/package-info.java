/** {@code crossfade status}, and its forms: text, a page, and metrics for Prometheus. */
package dev.crossfade.cli.status;
