package dev.crossfade.checks.doctor;

import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.runtime.HadoopHome;
import dev.crossfade.selector.runtime.HadoopRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Optional;

/** Whether each Hadoop has a {@code libhadoop} that works for it. */
final class NativeRules {
  private static final String LIBRARY = "libhadoop.so";

  /** OpenSSL 3 renamed the first of these to the second (HADOOP-18583). */
  private static final String OLD_SYMBOL = "EVP_CIPHER_CTX_block_size";

  private static final String NEW_SYMBOL = "EVP_CIPHER_CTX_get_block_size";
  private static final String SYSTEM_DIRECTORIES =
      "/usr/local/lib:/usr/lib64:/usr/lib/x86_64-linux-gnu:/usr/lib/aarch64-linux-gnu:/usr/lib";

  private NativeRules() {}

  static void check(Site site, Findings findings) throws IOException {
    Path older = libraryOf(site, site.older.home);
    Path newer = libraryOf(site, site.newer.home);
    if (site.older.isHadoop2() && Files.exists(older)) {
      String fix =
          "Put the native libraries of "
              + site.newer
              + " into a directory of their own, as lib/native in its home or as its runtime's"
              + " native-dir.";
      if (!Files.exists(newer)) {
        findings.add(
            Finding.of(
                FindingType.NATIVE_LIBRARY,
                site.older
                    + " has "
                    + LIBRARY
                    + " and "
                    + site.newer
                    + " has none, so it loses short-circuit reads, native codecs and the secure"
                    + " shuffle.",
                fix));
      } else if (Arrays.equals(Files.readAllBytes(older), Files.readAllBytes(newer))) {
        findings.add(
            Finding.of(
                FindingType.NATIVE_LIBRARY,
                "Both Hadoops have the same "
                    + LIBRARY
                    + ", and one line's fails under the other's jars.",
                fix));
      }
    }
    if (encrypts(site.newer.conf)
        && Binaries.mentions(newer, OLD_SYMBOL)
        && !Binaries.mentions(newer, NEW_SYMBOL)) {
      String directories =
          site.newer.scripts.of(Role.DATA_NODE).getOrDefault("LD_LIBRARY_PATH", "")
              + ":"
              + SYSTEM_DIRECTORIES;
      Optional<Path> crypto =
          Settings.split(directories, ":").stream()
              .map(directory -> Paths.get(directory, "libcrypto.so"))
              .filter(Files::exists)
              .findFirst();
      if (crypto.isPresent() && Binaries.mentions(crypto.get(), NEW_SYMBOL)) {
        findings.add(
            Finding.of(
                FindingType.OPENSSL,
                newer
                    + " cannot load OpenSSL 3, which "
                    + crypto.get()
                    + " is. Encryption silently falls back to Java's slower ciphers.",
                "Use a libhadoop with HADOOP-18583, or put a libcrypto.so of OpenSSL 1.1 on"
                    + " LD_LIBRARY_PATH. Confirm it with: hadoop checknative"));
      }
    }
  }

  private static Path libraryOf(Site site, HadoopHome home) {
    return site.runtimes.stream()
        .filter(runtime -> runtime.home().root().equals(home.root()))
        .map(HadoopRuntime::nativeDir)
        .findFirst()
        .orElse(home.root().resolve("lib/native"))
        .resolve(LIBRARY);
  }

  private static boolean encrypts(EffectiveSettings conf) {
    return conf.isSet("hadoop.security.key.provider.path")
        || conf.isSet("dfs.encryption.key.provider.uri")
        || conf.isSet("dfs.encrypt.data.transfer.cipher.suites")
        || conf.is("mapreduce.job.encrypted-intermediate-data", true);
  }
}
