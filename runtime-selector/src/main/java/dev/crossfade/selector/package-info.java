/** What the packages below share: the public names of settings, and the one kind of refusal. */
package dev.crossfade.selector;
