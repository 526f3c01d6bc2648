package dev.crossfade.cli.scan;

import dev.crossfade.cli.Run;
import dev.crossfade.selector.Homes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** Two Hadoop homes with next to no classes, of which only the old has {@code gone.Base}. */
abstract class SmallHomes {
  static final byte[] JOB = jar(Map.of("job/Main.class", type("job/Main", "gone/Base")));
  static final byte[] FINE = jar(Map.of("fine/A.class", type("fine/A")));

  @TempDir Path directory;

  @BeforeEach
  void makeHomes() throws IOException {
    Homes.apache(directory.resolve("old"), "2.7.3");
    Homes.apache(directory.resolve("new"), "3.3.6");
    file("old/share/hadoop/common/gone.jar", jar(Map.of("gone/Base.class", type("gone/Base"))));
  }

  Run scan(Object... arguments) {
    return run(List.of(), arguments);
  }

  Run run(List<String> options, Object... arguments) {
    List<String> command =
        List.of("scan", "--from=" + directory.resolve("old"), "--to=" + directory.resolve("new"));
    return Run.of(Stream.of(command, options, List.of(arguments)).flatMap(List::stream).toArray());
  }

  Path file(String name, byte[] content) throws IOException {
    Files.createDirectories(directory.resolve(name).getParent());
    return Files.write(directory.resolve(name), content);
  }

  static byte[] type(String name) {
    return type(name, "java/lang/Object");
  }

  static byte[] type(String name, String superclass) {
    return type(Opcodes.ACC_PUBLIC, name, superclass);
  }

  static byte[] finalType(String name) {
    return type(Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL, name, "java/lang/Object");
  }

  private static byte[] type(int access, String name, String superclass) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(Opcodes.V1_8, access, name, null, superclass, null);
    return writer.toByteArray();
  }

  /** Its files keep their bytes, as a nested jar's do when they cannot be compressed further. */
  static byte[] jar(Map<String, byte[]> files) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(bytes)) {
      out.setLevel(Deflater.NO_COMPRESSION);
      for (var file : new TreeMap<>(files).entrySet()) {
        out.putNextEntry(new ZipEntry(file.getKey()));
        out.write(file.getValue());
      }
    } catch (IOException e) {
      throw new AssertionError(e);
    }
    return bytes.toByteArray();
  }
}
