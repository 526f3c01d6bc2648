package dev.crossfade.patch.extras.datanode;

/** Lets the command line check {@code crossfade.datanode.trash-limit} as a DataNode does. */
public final class TrashSetting {
  private TrashSetting() {}

  /** Throws {@link IllegalArgumentException} for a value that would stop a DataNode. */
  public static void check(String value) {
    if (!value.isEmpty()) {
      TrashLimit.parse(value);
    }
  }
}
