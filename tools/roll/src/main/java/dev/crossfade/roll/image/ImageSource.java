package dev.crossfade.roll.image;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Where an image and its edits come from. Its {@code toString} names it for an operator. */
interface ImageSource {
  /** The settings of the NameNode that it belongs to. */
  Configuration settings() throws IOException;

  /** Whether that NameNode runs with the agent, if it can be asked. */
  Optional<Boolean> hasAgent() throws IOException;

  StorageCopy copy(WorkDirectory work, Path into) throws IOException;
}
