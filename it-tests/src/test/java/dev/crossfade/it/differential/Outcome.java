package dev.crossfade.it.differential;

import java.io.Serializable;

/** What one probe gave: a command's exit code and output, a call's result, or an exception. */
public record Outcome(boolean meantToSucceed, boolean succeeded, String text)
    implements Serializable {}
