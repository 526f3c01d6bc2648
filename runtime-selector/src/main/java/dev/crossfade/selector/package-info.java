/**
 * What the packages below share: the names of settings, their parsing, and the exception for errors
 * that users must fix.
 */
package dev.crossfade.selector;
