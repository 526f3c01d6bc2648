package dev.crossfade.patch.datanode;

/** Lets the command line check {@code crossfade.datanode.trash-limit} as a DataNode does. */
public final class TrashSetting {
  private TrashSetting() {}

  /** Throws {@link IllegalArgumentException} for a value that would stop a DataNode. */
  public static void check(String value) {
    TrashLimit.configure(value);
    TrashLimit.configure("");
  }
}
