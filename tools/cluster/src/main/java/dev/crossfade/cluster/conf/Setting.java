package dev.crossfade.cluster.conf;

/** A property's value, with its variables expanded, and where it came from. */
public final class Setting {
  private final String value;
  private final String source;
  private final boolean isFinal;

  public Setting(String value, String source, boolean isFinal) {
    this.value = value;
    this.source = source;
    this.isFinal = isFinal;
  }

  public String value() {
    return value;
  }

  /** The name of a file, or what a daemon says of a value that its code has set. */
  public String source() {
    return source;
  }

  public boolean isFinal() {
    return isFinal;
  }

  public boolean isDefault() {
    return source.endsWith("-default.xml");
  }
}
