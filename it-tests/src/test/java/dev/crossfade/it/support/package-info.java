/** What the tests of several areas share. */
package dev.crossfade.it.support;
