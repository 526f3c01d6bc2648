package dev.crossfade.agent;

import java.util.zip.CRC32;

/** A patched class file, which stands only for the very bytes that it was made from. */
final class WovenClass {
  final String type;
  final String origin;
  final byte[] bytes;

  WovenClass(String type, byte[] original, byte[] bytes) {
    this.type = type;
    this.origin = fingerprint(original);
    this.bytes = bytes;
  }

  /** Against accidents only: who can forge a class file can run code anyway. */
  static String fingerprint(byte[] classFile) {
    CRC32 checksum = new CRC32();
    checksum.update(classFile, 0, classFile.length);
    return classFile.length + ":" + checksum.getValue();
  }
}
