package dev.crossfade.selector.libraries;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The constants and declarations of a class file (JVMS 4). Every name in a class is one of its text
 * constants, so renaming needs no look at the code. That makes it quick enough for a whole Hadoop.
 */
final class ClassFile {
  private static final int MAGIC = 0xcafebabe;
  private static final int CONSTANT_COUNT_OFFSET = 8;
  private static final int TEXT = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  private static final int FIELD_REFERENCE = 9;
  private static final int INTERFACE_METHOD_REFERENCE = 11;
  private static final int MAX_TEXT = 0xffff;

  /** By tag, the size of a constant with its tag. 0 where that varies, or the tag is unknown. */
  private static final int[] SIZES = {
    0, 0, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3
  };

  private final byte[] bytes;

  /** Where each constant begins, or 0 for an unused index. */
  private final int[] offsets;

  private final int endOfConstants;

  /** A field or a method that a class declares, or refers to. */
  static final class Member {
    final String owner;
    final String name;
    final String descriptor;

    /** The modifiers of a declaration, and 0 in a reference. */
    final int access;

    private Member(String owner, String name, String descriptor, int access) {
      this.owner = owner;
      this.name = name;
      this.descriptor = descriptor;
      this.access = access;
    }

    String signature() {
      return name + " " + descriptor;
    }
  }

  private ClassFile(byte[] bytes) {
    this.bytes = bytes;
    offsets = new int[number(CONSTANT_COUNT_OFFSET)];
    int offset = CONSTANT_COUNT_OFFSET + 2;
    for (int index = 1; index < offsets.length; index++) {
      offsets[index] = offset;
      int tag = bytes[offset];
      offset += tag == TEXT ? 3 + number(offset + 1) : SIZES[tag];
      if (offset == offsets[index]) {
        throw new IndexOutOfBoundsException("unknown constant " + tag);
      }
      index += tag == LONG || tag == DOUBLE ? 1 : 0;
    }
    endOfConstants = offset;
  }

  /** Empty for a file that no JVM would load either. */
  static Optional<ClassFile> of(byte[] bytes) {
    try {
      return ByteBuffer.wrap(bytes).getInt(0) == MAGIC
          ? Optional.of(new ClassFile(bytes)).filter(file -> !file.name().isEmpty())
          : Optional.empty();
    } catch (IndexOutOfBoundsException malformed) {
      return Optional.empty();
    }
  }

  int access() {
    return number(endOfConstants);
  }

  String name() {
    return classAt(endOfConstants + 2);
  }

  /** The superclass, and then the interfaces. */
  List<String> supertypes() {
    List<String> names = new ArrayList<>();
    if (number(endOfConstants + 4) != 0) {
      names.add(classAt(endOfConstants + 4));
    }
    for (int i = 0; i < number(endOfConstants + 6); i++) {
      names.add(classAt(endOfConstants + 8 + 2 * i));
    }
    return names;
  }

  List<Member> declarations() {
    List<Member> members = new ArrayList<>();
    String owner = name();
    int offset = endOfConstants + 8 + 2 * number(endOfConstants + 6);
    for (int fieldsThenMethods = 0; fieldsThenMethods < 2; fieldsThenMethods++) {
      int count = number(offset);
      offset += 2;
      for (int i = 0; i < count; i++) {
        members.add(new Member(owner, textAt(offset + 2), textAt(offset + 4), number(offset)));
        offset = endOfAttributes(offset + 6);
      }
    }
    return members;
  }

  private int endOfAttributes(int start) {
    int offset = start + 2;
    for (int left = number(start); left > 0; left--) {
      offset += 6 + ByteBuffer.wrap(bytes).getInt(offset + 2);
    }
    return offset;
  }

  List<Member> references() {
    List<Member> members = new ArrayList<>();
    for (int offset : offsets) {
      if (bytes[offset] >= FIELD_REFERENCE && bytes[offset] <= INTERFACE_METHOD_REFERENCE) {
        int nameAndType = offsets[number(offset + 3)];
        members.add(
            new Member(classAt(offset + 1), textAt(nameAndType + 1), textAt(nameAndType + 3), 0));
      }
    }
    return members;
  }

  /** Its names, descriptors and strings. */
  List<String> texts() {
    List<String> texts = new ArrayList<>(offsets.length);
    for (int offset : offsets) {
      if (bytes[offset] == TEXT) {
        texts.add(text(offset));
      }
    }
    return texts;
  }

  byte[] withTexts(UnaryOperator<String> change) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(bytes.length + bytes.length / 4);
    int copied = 0;
    for (int offset : offsets) {
      if (bytes[offset] == TEXT) {
        String before = text(offset);
        String after = change.apply(before);
        if (!after.equals(before) && after.length() <= MAX_TEXT) {
          out.write(bytes, copied, offset + 1 - copied);
          out.write(after.length() >> Byte.SIZE);
          out.write(after.length());
          out.write(after.getBytes(ISO_8859_1), 0, after.length());
          copied = offset + 3 + before.length();
        }
      }
    }
    out.write(bytes, copied, bytes.length - copied);
    return out.toByteArray();
  }

  private String classAt(int indexOffset) {
    return textAt(offsets[number(indexOffset)] + 1);
  }

  private String textAt(int indexOffset) {
    return text(offsets[number(indexOffset)]);
  }

  /** A character for each byte, so that the JVM's own variant of UTF-8 is written back as it is. */
  private String text(int offset) {
    return new String(bytes, offset + 3, number(offset + 1), ISO_8859_1);
  }

  private int number(int offset) {
    return (bytes[offset] & 0xff) << Byte.SIZE | (bytes[offset + 1] & 0xff);
  }
}
