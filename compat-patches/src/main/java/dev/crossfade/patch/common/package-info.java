/** Settings, readers and changes that patches of several groups use. It holds no patch. */
package dev.crossfade.patch.common;
