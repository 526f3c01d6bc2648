package dev.crossfade.roll.run;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.message.Listing;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.Optional;

/** In a roll, an {@link IOException} means "not now", and its message is the reason. */
public final class Reasons {
  private static final int REASONS_SHOWN = 10;

  private Reasons() {}

  public static void require(boolean holds, String otherwise) throws IOException {
    if (!holds) {
      throw new IOException(otherwise);
    }
  }

  /** Something that may work later if it throws an {@link IOException} now. */
  public interface Attempt<E extends Exception> {
    void run() throws IOException, E;
  }

  /** Why it did not work, if it did not. */
  public static <E extends Exception> Optional<String> attempt(Attempt<E> attempt) throws E {
    try {
      attempt.run();
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(of(e));
    } catch (IllegalArgumentException e) {
      // Hadoop's clients wrap it so, and a name server can be out of reach like any daemon.
      if (e.getCause() instanceof UnknownHostException) {
        return Optional.of(of((UnknownHostException) e.getCause()));
      }
      throw e;
    }
  }

  /** The first few, such as {@code datanode w1:50010 (it is down)}. */
  public static String list(Map<RollMember, String> reasons) {
    return Listing.some(
        reasons.entrySet().stream()
            .map(entry -> entry.getKey() + " (" + entry.getValue() + ")")
            .collect(toList()),
        REASONS_SHOWN);
  }

  public static String of(IOException failure) {
    return Printable.withoutTrace(failure)
        .replaceFirst("^(java\\.io\\.IO|dev\\.crossfade\\.[\\w.]+)Exception: ", "");
  }
}
