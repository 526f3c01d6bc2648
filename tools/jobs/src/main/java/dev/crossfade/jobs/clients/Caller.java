package dev.crossfade.jobs.clients;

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
}
