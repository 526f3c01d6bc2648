/** Old jobs that borrow the libraries of Hadoop 2 on Hadoop 3. */
package dev.crossfade.it.libraries;
