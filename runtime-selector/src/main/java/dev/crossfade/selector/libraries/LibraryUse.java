package dev.crossfade.selector.libraries;

import dev.crossfade.selector.libraries.ClassFile.Member;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What one class of Hadoop 3's class path has to do with the libraries that have changed. */
final class LibraryUse {
  private static final String AUDIENCE = "Lorg/apache/hadoop/classification/InterfaceAudience$";

  final String name;
  final JarIndex jar;

  /** The roots of the libraries that it names in any way. */
  final Set<String> mentioned;

  /** Whether Hadoop has promised the class to users, or to other projects. */
  final boolean isPromised;

  /** Whether it is a library's output, such as an Avro record, and so no API of Hadoop's. */
  final boolean isGenerated;

  final boolean hasNativeMethods;

  private LibraryUse(JarIndex jar, ClassFile type, List<String> texts, Set<String> mentioned) {
    this.name = type.name();
    this.jar = jar;
    this.mentioned = mentioned;
    isPromised =
        texts.contains(AUDIENCE + "Public;") || texts.contains(AUDIENCE + "LimitedPrivate;");
    isGenerated = texts.stream().anyMatch(text -> text.endsWith("Generated;"));
    hasNativeMethods =
        type.declarations().stream().anyMatch(member -> Modifier.isNative(member.access));
  }

  /** Empty if the class names none of the libraries. */
  static Optional<LibraryUse> of(JarIndex jar, ClassFile type, Relocation libraries) {
    Set<String> mentioned = new HashSet<>();
    List<String> texts = type.texts();
    for (String text : texts) {
      libraries.addMentions(text, mentioned);
    }
    return mentioned.isEmpty()
        ? Optional.empty()
        : Optional.of(new LibraryUse(jar, type, texts, mentioned));
  }

  ClassFile read() {
    return jar.classFile(name).orElseThrow(IllegalStateException::new);
  }

  /** Whether other code can see that it uses the library. */
  boolean exposes(Library library) {
    ClassFile type = read();
    return (Api.isOffered(type) && type.supertypes().stream().anyMatch(library::has))
        || signaturesWith(library).findAny().isPresent();
  }

  /** The members that it offers with a type of the library. */
  Stream<Member> signaturesWith(Library library) {
    return Api.offeredBy(read()).stream()
        .filter(member -> library.isMentionedIn(member.descriptor));
  }

  /** The classes outside the library with which it exchanges objects of the library. */
  Stream<String> partnersFor(Library library) {
    ClassFile type = read();
    return Stream.concat(
            type.supertypes().stream().limit(1),
            type.references().stream()
                .filter(member -> library.isMentionedIn(member.descriptor))
                .map(member -> member.owner))
        .filter(partner -> !library.has(partner));
  }
}
