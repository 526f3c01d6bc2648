/** {@code crossfade rehearse}, with its progress lines and final table. */
package dev.crossfade.cli.rehearse;
