package dev.crossfade.patch.interop.linkage;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.Restored;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.EnumSet;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.tools.DistCpOptions;
import org.apache.hadoop.tools.DistCpOptions.FileAttribute;

/**
 * Programs that run DistCp from Java, such as Hive 2, construct its options and call setters.
 * Hadoop 3 has a builder in their place. This puts them back, on top of that builder and its
 * checks.
 */
final class DistCpOptionsPatch extends Patch {
  private static final String OPTIONS = "tools.DistCpOptions";

  DistCpOptionsPatch() {
    super(
        Declaration.interop("distcp-options").since(ReleaseLine.V3_3),
        Change.restoring(OPTIONS, Setters.class)
            .in(ProcessType.CLIENT)
            .when(OPTIONS, "DistCpOptions$Builder"));
  }

  static final class Setters {
    /** Hadoop 2 took this before {@code setAtomicCommit} too, which the builder would refuse. */
    private static final String WORK_PATH = "atomicWorkPath";

    @Restored.Instance
    static void construct(DistCpOptions options, List<Path> sources, Path target) {
      construct(options, new DistCpOptions.Builder(sources, target));
    }

    @Restored.Instance
    static void construct(DistCpOptions options, Path listing, Path target) {
      construct(options, new DistCpOptions.Builder(listing, target));
    }

    @Restored.Instance
    static void construct(DistCpOptions options, DistCpOptions other) {
      construct(options, edit(other).withAtomicWorkPath(other.getAtomicWorkPath()));
    }

    @Restored.Own
    static native void construct(DistCpOptions options, DistCpOptions.Builder builder);

    @Restored.Instance
    static void setAppend(DistCpOptions options, boolean on) {
      replaceWith(options, edit(options).withAppend(on));
    }

    @Restored.Instance
    static void setAtomicCommit(DistCpOptions options, boolean on) {
      replaceWith(options, edit(options).withAtomicCommit(on));
    }

    @Restored.Instance
    static void setAtomicWorkPath(DistCpOptions options, Path path) {
      set(options, WORK_PATH, path);
    }

    @Restored.Instance
    static void setBlocking(DistCpOptions options, boolean on) {
      replaceWith(options, edit(options).withBlocking(on));
    }

    @Restored.Instance
    static void setBlocksPerChunk(DistCpOptions options, int blocks) {
      replaceWith(options, edit(options).withBlocksPerChunk(blocks));
    }

    @Restored.Instance
    static void setCopyBufferSize(DistCpOptions options, int bytes) {
      replaceWith(options, edit(options).withCopyBufferSize(bytes));
    }

    @Restored.Instance
    static void setCopyStrategy(DistCpOptions options, String strategy) {
      replaceWith(options, edit(options).withCopyStrategy(strategy));
    }

    @Restored.Instance
    static void setDeleteMissing(DistCpOptions options, boolean on) {
      replaceWith(options, edit(options).withDeleteMissing(on));
    }

    @Restored.Instance
    static void setFiltersFile(DistCpOptions options, String file) {
      replaceWith(options, edit(options).withFiltersFile(file));
    }

    @Restored.Instance
    static void setIgnoreFailures(DistCpOptions options, boolean on) {
      replaceWith(options, edit(options).withIgnoreFailures(on));
    }

    @Restored.Instance
    static void setLogPath(DistCpOptions options, Path path) {
      replaceWith(options, edit(options).withLogPath(path));
    }

    @Restored.Instance
    static void setMapBandwidth(DistCpOptions options, int megabytes) {
      replaceWith(options, edit(options).withMapBandwidth(megabytes));
    }

    @Restored.Instance
    static void setMaxMaps(DistCpOptions options, int maps) {
      replaceWith(options, edit(options).maxMaps(maps));
    }

    @Restored.Instance
    static void setNumListstatusThreads(DistCpOptions options, int threads) {
      replaceWith(options, edit(options).withNumListstatusThreads(threads));
    }

    @Restored.Instance
    static void setOverwrite(DistCpOptions options, boolean on) {
      replaceWith(options, edit(options).withOverwrite(on));
    }

    @Restored.Instance
    @SuppressWarnings("deprecation") // Early 3.3 releases have only this name.
    static void setSkipCRC(DistCpOptions options, boolean on) {
      replaceWith(options, edit(options).withCRC(on));
    }

    @Restored.Instance
    static void setSyncFolder(DistCpOptions options, boolean on) {
      replaceWith(options, edit(options).withSyncFolder(on));
    }

    @Restored.Instance
    static void setVerboseLog(DistCpOptions options, boolean on) {
      replaceWith(options, edit(options).withVerboseLog(on));
    }

    @Restored.Instance
    static void preserve(DistCpOptions options, FileAttribute attribute) {
      replaceWith(options, edit(options).preserve(attribute));
    }

    static DistCpOptions.Builder edit(DistCpOptions options) {
      DistCpOptions.Builder builder =
          new DistCpOptions.Builder(options.getTargetPath(), options.getTargetPath());
      copyFields(options, builder);
      return builder;
    }

    static void replaceWith(DistCpOptions options, DistCpOptions.Builder builder) {
      copyFields(builder.build(), options);
    }

    /** The builder and the options name their fields alike. Sets of attributes are not shared. */
    static void copyFields(DistCpOptions from, Object to) {
      for (Field field : DistCpOptions.Builder.class.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && !field.getName().equals(WORK_PATH)) {
          Object value = get(from, field.getName());
          set(to, field.getName(), value instanceof EnumSet ? ((EnumSet<?>) value).clone() : value);
        }
      }
    }

    static Object get(DistCpOptions options, String name) {
      try {
        return DistCpOptions.class.getDeclaredField(name).get(options);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("Crossfade cannot read DistCp's option " + name, e);
      }
    }

    static void set(Object owner, String name, Object value) {
      try {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        field.set(owner, value);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("Crossfade cannot set DistCp's option " + name, e);
      }
    }
  }
}
