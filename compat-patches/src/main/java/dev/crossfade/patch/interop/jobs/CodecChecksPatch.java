package dev.crossfade.patch.interop.jobs;

import static dev.crossfade.patch.common.OldJobs.restoring;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.Restored;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import org.apache.hadoop.io.compress.Compressor;
import org.apache.hadoop.io.compress.lz4.Lz4Compressor;
import org.apache.hadoop.io.compress.snappy.SnappyCompressor;

/**
 * Old code asks whether Snappy or LZ4 is loaded before it uses one. Hadoop 3.3 has both in Java
 * libraries, and has removed the questions. This puts them back, and answers by trying the codec.
 */
final class CodecChecksPatch extends Patch {
  private static final int TRIAL_BYTES = 64;

  CodecChecksPatch() {
    super(
        Declaration.interop("codec-checks")
            .since(ReleaseLine.V3_3)
            .upstream("HADOOP-17125", "HADOOP-17292"),
        restoring("io.compress.SnappyCodec", OfSnappy.class),
        restoring("io.compress.SnappyCodec", OfSnappyCodec.class),
        restoring("io.compress.snappy.SnappyCompressor", OfSnappy.class),
        restoring("io.compress.snappy.SnappyDecompressor", OfSnappy.class),
        restoring("util.NativeCodeLoader", OfLoader.class),
        restoring("io.compress.Lz4Codec", OfLz4.class));
  }

  static final class OfSnappy {
    @Restored.Static
    static boolean isNativeCodeLoaded() {
      return Trial.snappyWorks();
    }
  }

  static final class OfSnappyCodec {
    @Restored.Static
    static void checkNativeCodeLoaded() throws IOException {
      Trial.compressWith(new SnappyCompressor(TRIAL_BYTES));
    }
  }

  static final class OfLoader {
    @Restored.Static
    static boolean buildSupportsSnappy() {
      return Trial.snappyWorks();
    }
  }

  static final class OfLz4 {
    @Restored.Static
    static boolean isNativeCodeLoaded() {
      try {
        Trial.compressWith(new Lz4Compressor(TRIAL_BYTES));
        return true;
      } catch (IOException | LinkageError noLibrary) {
        return false;
      }
    }
  }

  /** A class of its own, as the patch's class must load where there is no Hadoop. */
  static final class Trial {
    static boolean snappyWorks() {
      try {
        compressWith(new SnappyCompressor(TRIAL_BYTES));
        return true;
      } catch (IOException | Error noLibrary) { // The library's own SnappyError is no LinkageError.
        return false;
      }
    }

    static void compressWith(Compressor compressor) throws IOException {
      compressor.setInput(new byte[1], 0, 1);
      compressor.compress(new byte[TRIAL_BYTES], 0, TRIAL_BYTES);
    }
  }
}
