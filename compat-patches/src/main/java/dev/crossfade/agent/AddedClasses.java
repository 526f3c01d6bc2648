package dev.crossfade.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HashMap;
import java.util.Map;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.commons.ClassRemapper;
import net.bytebuddy.jar.asm.commons.SimpleRemapper;

/** The classes that patches add. Our code knows each by the name of its template. */
final class AddedClasses {
  private static final Map<String, String> BY_TEMPLATE = byTemplate();

  private AddedClasses() {}

  private static Map<String, String> byTemplate() {
    Map<String, String> types = new HashMap<>();
    for (Patch patch : Patches.ALL) {
      for (Change change : patch.changes()) {
        if (change.addsClass()) {
          types.put(change.source, change.type);
        }
      }
    }
    return types;
  }

  static boolean has(String type) {
    return BY_TEMPLATE.containsValue(type);
  }

  /** Replaces the name of each template by that of its class. */
  static byte[] renamedIn(byte[] classFile) {
    String text = new String(classFile, ISO_8859_1);
    for (String template : BY_TEMPLATE.keySet()) {
      if (text.contains(template)) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(classFile)
            .accept(new ClassRemapper(writer, new SimpleRemapper(Opcodes.ASM9, BY_TEMPLATE)), 0);
        return writer.toByteArray();
      }
    }
    return classFile;
  }
}
