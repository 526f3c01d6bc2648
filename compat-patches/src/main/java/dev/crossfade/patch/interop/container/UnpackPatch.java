package dev.crossfade.patch.interop.container;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.regex.Pattern;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.RunJar;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop 3 unpacks a job's archive while it downloads it (YARN-2185), and a stream cannot read all
 * that a file can: a zip behind a start script, one whose sizes follow its entries, or a {@code
 * .tar} that is compressed or padded. Those now get a second try from a local copy. A jar is always
 * unpacked from one, because the stream silently omits its manifest, or all of an executable jar.
 *
 * <p>Under the Linux executor the localizer is a JVM of its own, with the patches of a container.
 */
final class UnpackPatch extends Patch {
  private static final String DOWNLOAD = "yarn.util.FSDownload";

  UnpackPatch() {
    super(
        Declaration.interop("unpack").since(ReleaseLine.V3_3).upstream("YARN-2185"),
        new Change(DOWNLOAD, "unpack(Path,Path,FileSystem,FileSystem)", FromACopy.class)
            .in(ProcessType.NODE_MANAGER, ProcessType.CONTAINER)
            .when(DOWNLOAD, "unJarAndSave"));
  }

  static final class FromACopy {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.FieldValue("resource") LocalResource resource, @Advice.Argument(1) Path target) {
      return isArchive(resource, target, "jar");
    }

    @Advice.OnMethodExit(onThrowable = IOException.class)
    static void exit(
        @Advice.Enter boolean isJar,
        @Advice.FieldValue("resource") LocalResource resource,
        @Advice.Argument(0) Path source,
        @Advice.Argument(1) Path target,
        @Advice.Argument(2) FileSystem files,
        @Advice.Thrown(readOnly = false) @Nullable Throwable failure)
        throws IOException {
      if (isJar
          || (isWorthRetrying(failure) && isArchive(resource, target, "zip|tar|tar\\.gz|tgz"))) {
        failure = null;
        unpackCopy(resource, files, source, new File(target.toUri()));
      }
    }

    static boolean isArchive(LocalResource resource, Path target, String extensions) {
      return resource.getType() != LocalResourceType.FILE
          && target.getName().toLowerCase(Locale.ROOT).matches("(?s).*\\.(" + extensions + ")");
    }

    /** The download of a container that was killed is interrupted. */
    static boolean isWorthRetrying(@Nullable Throwable failure) {
      return failure != null
          && !(failure instanceof InterruptedIOException)
          && !Thread.currentThread().isInterrupted();
    }

    /** Hadoop removes the target's parent, and so the copy, if this fails. */
    static void unpackCopy(LocalResource resource, FileSystem files, Path source, File target)
        throws IOException {
      String name = target.getName().toLowerCase(Locale.ROOT);
      File copy = new File(target.getParentFile(), "tmp_" + name);
      FileUtil.fullyDelete(target);
      try (InputStream in = files.open(source)) {
        Files.copy(in, copy.toPath());
      }
      Files.createDirectory(target.toPath());
      boolean keepsJar = name.endsWith(".jar") && resource.getType() == LocalResourceType.PATTERN;
      if (name.endsWith(".jar") || name.endsWith(".zip")) {
        String pattern = keepsJar ? resource.getPattern() : null;
        RunJar.unJar(copy, target, pattern == null ? RunJar.MATCH_ANY : Pattern.compile(pattern));
      } else {
        FileUtil.unTar(copy, target);
      }
      if (keepsJar) {
        File kept = new File(target, source.getName());
        Files.move(copy.toPath(), kept.toPath(), StandardCopyOption.REPLACE_EXISTING);
      } else {
        Files.delete(copy.toPath());
      }
    }
  }
}
