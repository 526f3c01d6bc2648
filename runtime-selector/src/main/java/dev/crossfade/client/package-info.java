/**
 * The API for job clients: {@link dev.crossfade.client.RuntimeRequest} asks for a runtime, and
 * {@link dev.crossfade.client.CurrentRuntime} tells running code which one it has.
 */
package dev.crossfade.client;
