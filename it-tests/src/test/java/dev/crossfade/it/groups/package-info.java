/** The NameNode's check of group membership. */
package dev.crossfade.it.groups;
