/** What one node is told and what it tells: its settings and its metrics. */
package dev.crossfade.yarn.node;
