package dev.crossfade.roll.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.XAttrSetFlag;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** An attribute of HDFS's root that keeps out a roll from another directory or host. */
final class RollLock {
  private static final String NAME = "trusted.crossfade.roll";
  private static final Path ROOT = new Path("/");

  private RollLock() {}

  static void take(DistributedFileSystem files, String owner) throws IOException {
    Optional<String> holder = holderIn(files);
    if (!holder.isPresent()) {
      // Fails if another was quicker.
      files.setXAttr(ROOT, NAME, owner.getBytes(UTF_8), EnumSet.of(XAttrSetFlag.CREATE));
    } else if (!holder.get().equals(owner)) {
      throw new CrossfadeException(
          "another roll is not finished. Resume it from "
              + Printable.quote(holder.get())
              + ". If that is lost, run: hdfs dfs -setfattr -x "
              + NAME
              + " /");
    }
  }

  static void release(DistributedFileSystem files, String owner) throws IOException {
    if (holderIn(files).equals(Optional.of(owner))) {
      files.removeXAttr(ROOT, NAME);
    }
  }

  private static Optional<String> holderIn(DistributedFileSystem files) throws IOException {
    return Optional.ofNullable(files.getXAttrs(ROOT).get(NAME))
        .map(bytes -> new String(bytes, UTF_8));
  }
}
