/**
 * Finds an application's pin, or decides and writes it, and removes it once the application is
 * over.
 */
package dev.crossfade.yarn.pin;
