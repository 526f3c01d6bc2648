package dev.crossfade.cli.roll.run;

import dev.crossfade.selector.Printable;
import java.io.IOException;

/** In a roll, an {@link IOException} means "not now", and its message is the reason. */
public final class Reasons {
  private Reasons() {}

  public static void require(boolean holds, String otherwise) throws IOException {
    if (!holds) {
      throw new IOException(otherwise);
    }
  }

  public static String of(IOException failure) {
    return Printable.withoutTrace(failure).replaceFirst("^java\\.io\\.IOException: ", "");
  }
}
