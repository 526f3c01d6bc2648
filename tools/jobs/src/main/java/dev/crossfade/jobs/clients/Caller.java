package dev.crossfade.jobs.clients;

import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Who made a call, from {@code alice (auth:PROXY) via hive/host@REALM (auth:KERBEROS)}. */
final class Caller {
  private static final Pattern METHOD = Pattern.compile(" \\(auth:\\w+\\)( via |$)");

  final String user;

  /** The service that called for the user. It is the one whose Hadoop counts. */
  final @Nullable String via;

  Caller(String ugi) {
    String[] names = METHOD.split(ugi, -1);
    user = names[0];
    via = names.length > 2 ? names[1] : null;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Caller
        && user.equals(((Caller) other).user)
        && Objects.equals(via, ((Caller) other).via);
  }

  @Override
  public int hashCode() {
    return Objects.hash(user, via);
  }
}
