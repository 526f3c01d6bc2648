package dev.crossfade.agent;

import dev.crossfade.selector.Streams;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The classes of one runtime that containers need patched or added, woven once by the NodeManager.
 * Put ahead of that runtime's jars, it patches a JVM with no agent. To the agent it is a cache.
 */
public final class WovenJar {
  /** The system property by which the launcher shows the agent this jar. */
  static final String PROPERTY = "crossfade.internal.woven-jar";

  /**
   * The directory for classes of Hadoop's tools. A job ships its own copy of a tool, and one class
   * of the runtime's must not be mixed into that.
   */
  public static final String TOOLS = "crossfade-tools/";

  private WovenJar() {}

  /** Takes the jar to write, the patches to leave out, and a Hadoop's jars. Prints the outcomes. */
  public static void main(String[] arguments) throws IOException {
    List<Path> jars = new ArrayList<>();
    for (int i = 2; i < arguments.length; i++) {
      jars.add(Paths.get(arguments[i]));
    }
    try (ZipOutputStream out =
        new ZipOutputStream(Files.newOutputStream(Paths.get(arguments[0])))) {
      System.out.println(write(jars, arguments[1], out));
    }
  }

  /**
   * Writes the jar and returns the line of outcomes. The NodeManager calls this by reflection.
   *
   * @param off patch ids with commas between them
   * @throws PatchException if an id is unknown or a patch fails
   */
  public static String write(List<Path> jars, String off, ZipOutputStream out) throws IOException {
    try (URLClassLoader loader = PatchPlan.loaderOf(jars)) {
      PatchPlan plan = new PatchPlan(loader, ProcessType.CONTAINER, Patches.idsIn(off));
      out.putNextEntry(new ZipEntry(TOOLS));
      for (WovenClass woven : plan.weaveAll()) {
        ZipEntry entry = new ZipEntry(entryOf(woven.type));
        entry.setComment(woven.origin);
        out.putNextEntry(entry);
        out.write(woven.bytes);
      }
      if (!plan.failures().isEmpty()) {
        throw new PatchException(plan.toString());
      }
      return plan.toString();
    }
  }

  /** The woven form of these bytes, if the jar is readable and was made from them. */
  static byte @Nullable [] find(String jar, String type, byte[] original) {
    try (ZipFile zip = new ZipFile(jar)) {
      ZipEntry entry = zip.getEntry(entryOf(type));
      return entry != null && WovenClass.fingerprint(original).equals(entry.getComment())
          ? Streams.readUpTo(zip.getInputStream(entry), Integer.MAX_VALUE)
          : null;
    } catch (IOException lostCacheCostsOnlyTime) {
      return null;
    }
  }

  private static String entryOf(String type) {
    return (type.startsWith("org/apache/hadoop/tools/") ? TOOLS : "") + type + ".class";
  }
}
