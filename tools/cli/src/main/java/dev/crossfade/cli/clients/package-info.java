/** {@code crossfade clients}, and its report. */
package dev.crossfade.cli.clients;
