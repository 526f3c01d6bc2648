package dev.crossfade.checks.scan;

import org.jspecify.annotations.Nullable;

/** One thing that a class asks of a class, or of a member of it. */
final class Use {
  /** The ways that the JVM checks differently. */
  enum Kind {
    /** In the type of a member. The verifier and reflection load it, and check no access. */
    SIGNATURE,
    MENTION,
    INSTANTIATE,
    EXTEND,
    IMPLEMENT,
    /** The owner declares the method, so no superclass may have it final. */
    DECLARE,
    /** The owner can have instances, so it must have a body for the method. */
    INHERIT,
    CALL,
    CALL_STATIC,
    GET,
    GET_STATIC,
    PUT,
    PUT_STATIC;

    boolean isStatic() {
      return this == CALL_STATIC || this == GET_STATIC || this == PUT_STATIC;
    }
  }

  final Kind kind;
  final String owner;

  /** As in {@link ClassOutline#members}, or empty. */
  final String member;

  /** Whether a call was compiled against an interface. */
  final boolean ofInterface;

  Use(Kind kind, String owner, String member, boolean ofInterface) {
    this.kind = kind;
    this.owner = owner;
    this.member = member;
    this.ofInterface = ofInterface;
  }

  Use(Kind kind, String owner) {
    this(kind, owner, "", false);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof Use)) {
      return false;
    }
    Use use = (Use) other;
    return kind == use.kind
        && ofInterface == use.ofInterface
        && owner.equals(use.owner)
        && member.equals(use.member);
  }

  @Override
  public int hashCode() {
    return (owner.hashCode() * 31 + member.hashCode()) * 31 + kind.hashCode();
  }
}
