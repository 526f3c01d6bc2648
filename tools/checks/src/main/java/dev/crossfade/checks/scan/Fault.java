package dev.crossfade.checks.scan;

import java.util.Optional;

/** Why a use does not link. */
final class Fault {
  private static final String MISSING = "is missing";

  final String owner;

  /** As in {@link ClassOutline#members}, or empty for a fault of the class. */
  final String member;

  /** What is the matter with it, as the end of a sentence. */
  final String problem;

  /** The simple name of the error that the JVM throws. */
  final String error;

  Fault(String owner, String member, String problem, Class<? extends LinkageError> error) {
    this.owner = owner;
    this.member = member;
    this.problem = problem;
    this.error = error.getSimpleName();
  }

  private Fault(Fault fault, String problem) {
    this.owner = fault.owner;
    this.member = fault.member;
    this.problem = problem;
    this.error = fault.error;
  }

  Fault onlyWhenBorrowing() {
    return new Fault(this, problem + " if the job borrows libraries");
  }

  static Fault missingClass(String name) {
    return new Fault(name, "", MISSING, NoClassDefFoundError.class);
  }

  /** With the type that the member has instead, if that is all that has changed. */
  static Fault missingMember(String owner, String member, Optional<String> newType) {
    boolean method = Signatures.isMethod(member);
    return new Fault(
        owner,
        member,
        newType.map(type -> (method ? "now returns " : "is now a ") + type).orElse(MISSING),
        method ? NoSuchMethodError.class : NoSuchFieldError.class);
  }

  boolean isOfMissingMember() {
    return error.startsWith("NoSuch");
  }
}
