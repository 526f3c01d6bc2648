/** The library for job clients, and the commands that examine clients and their jars. */
package dev.crossfade.it.clients;
