/** Reads an operator's configuration, as the command sees it and as each Hadoop release would. */
package dev.crossfade.checks.conf;
