package dev.crossfade.yarn.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DerivedFileTest {
  private static final byte[] CONTENT = "content".getBytes(UTF_8);

  @TempDir Path directory;

  private DerivedFile ensure() throws IOException {
    return DerivedFile.ensure(directory.resolve("file"), "inputs", CONTENT, "a\nnote");
  }

  @Test
  void itIsFoundByItsInputsAndNotWrittenTwice() throws IOException {
    DerivedFile first = ensure();

    assertThat(ensure().note).isEqualTo("a\nnote");
    assertThat(first.isUnchanged()).isTrue();
    assertThat(DerivedFile.find(first.path, "input")).isEmpty();
  }

  static Stream<Named<ThrowingConsumer<Path>>> damage() {
    return Stream.of(
        Named.of("deleted", Files::delete),
        Named.of("emptied", file -> Files.write(file, new byte[0])),
        Named.of(
            "closed to jobs",
            file ->
                Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"))),
        Named.of(
            "changed, with its size and time kept",
            file -> {
              FileTime time = Files.getLastModifiedTime(file);
              Files.setLastModifiedTime(Files.writeString(file, "CONTENT"), time);
            }));
  }

  @ParameterizedTest
  @MethodSource("damage")
  void damageIsNoticedAndRepaired(ThrowingConsumer<Path> damage) throws Throwable {
    DerivedFile file = ensure();
    awaitNextTick(file.path);

    damage.accept(file.path);

    assertThat(file.isUnchanged()).isFalse();
    assertThat(file.readAgain()).isEmpty();
    assertThat(ensure().path).hasBinaryContent(CONTENT);
  }

  /** The file system's clock moves in steps of some milliseconds. */
  private void awaitNextTick(Path file) throws IOException {
    FileTime changed = (FileTime) Files.getAttribute(file, "unix:ctime");
    Path clock = directory.resolve("clock");
    do {
      Files.writeString(clock, "now");
    } while (Files.getLastModifiedTime(clock).compareTo(changed) <= 0);
  }

  @Test
  void aTruncatedChecksumRecordIsNotTrusted() throws IOException {
    DerivedFile file = ensure();
    Path record = directory.resolve("file.checksum");

    Files.writeString(record, Files.readString(record).replace("note", "no"));

    assertThat(file.readAgain()).isEmpty();
  }
}
