/** {@code crossfade compare}: an unchanged job on two runtimes, as leader and as shadow. */
package dev.crossfade.compare;
