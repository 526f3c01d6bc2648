package dev.crossfade.cluster.message;

/** Makes text one word of a command that an operator may paste. */
public final class ShellWord {
  private ShellWord() {}

  public static String of(Object word) {
    String text = word.toString();
    return text.matches("[\\w./:+-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
