package dev.crossfade.jobs.clients;

import java.util.Set;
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

  /** One user is logged as {@code hive}, {@code hive@REALM} and {@code hive/host@REALM}. */
  static String shortNameOf(String name) {
    int end = 0;
    while (end < name.length() && name.charAt(end) != '/' && name.charAt(end) != '@') {
      end++;
    }
    return name.substring(0, end);
  }

  boolean isOneOf(Set<String> users) {
    return users.contains(user) || users.contains(shortNameOf(user));
  }
}
