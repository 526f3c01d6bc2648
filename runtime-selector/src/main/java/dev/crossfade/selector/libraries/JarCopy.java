package dev.crossfade.selector.libraries;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A jar with some of its files left out, renamed or changed. */
final class JarCopy {
  /** These describe the original's content, and a JVM would refuse a copy that contradicts them. */
  private static final Pattern SIGNATURE_OR_INDEX =
      Pattern.compile("META-INF/([^/]+\\.(SF|RSA|DSA|EC)|INDEX\\.LIST)");

  private static final int BUFFER_BYTES = 1 << 16;

  private final JarIndex original;
  private final Set<String> removed = new HashSet<>();
  private final Map<String, String> names = new HashMap<>();
  private final Map<String, Supplier<byte[]>> contents = new HashMap<>();

  JarCopy(JarIndex original) {
    this.original = original;
  }

  void remove(String file) {
    removed.add(file);
  }

  void rename(String file, String name) {
    if (!name.equals(file)) {
      names.put(file, name);
    }
  }

  void replace(String file, Supplier<byte[]> content) {
    contents.put(file, content);
  }

  void setProviders(String file, ServiceFile declared, List<String> providers) {
    if (providers.isEmpty() && !declared.providers().isEmpty()) {
      remove(file);
    } else if (!providers.equals(declared.providers())) {
      replace(file, () -> ServiceFile.contentFor(providers));
    }
  }

  boolean differs() {
    return !(removed.isEmpty() && names.isEmpty() && contents.isEmpty());
  }

  /** A changed jar is not compressed, which would take longer than all the other work. */
  void writeTo(Path jar) throws IOException {
    if (!differs()) {
      Files.copy(original.path, jar);
      return;
    }
    boolean staysSigned = names.isEmpty() && contents.isEmpty();
    try (ZipOutputStream out =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar), BUFFER_BYTES))) {
      out.setMethod(ZipOutputStream.STORED);
      for (String file : original.files()) {
        if (!removed.contains(file)
            && (staysSigned || !SIGNATURE_OR_INDEX.matcher(file).matches())) {
          byte[] content = contents.getOrDefault(file, () -> original.read(file)).get();
          out.putNextEntry(entryFor(names.getOrDefault(file, file), content));
          out.write(content);
        }
      }
    }
  }

  private static ZipEntry entryFor(String name, byte[] content) {
    CRC32 checksum = new CRC32();
    checksum.update(content, 0, content.length);
    ZipEntry entry = new ZipEntry(name);
    entry.setSize(content.length);
    entry.setCrc(checksum.getValue());
    return entry;
  }
}
