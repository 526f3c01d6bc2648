package dev.crossfade.agent;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Marks the static methods that {@link Change#restoring} turns into public members of a Hadoop
 * class. A member is left out if the class has it, other than as an abstract method, or if Hadoop
 * lacks a type in its signature.
 */
public final class Restored {
  /** The name of a method that becomes, or stands for, a constructor. */
  static final String CONSTRUCTOR = "construct";

  private Restored() {}

  /**
   * Becomes an instance method, whose {@code this} is the first parameter. One named {@code
   * construct} becomes a constructor: it must begin by calling another, through {@link Own}, and
   * must not branch.
   */
  @Target(ElementType.METHOD)
  public @interface Instance {}

  /** Becomes a static method. */
  @Target(ElementType.METHOD)
  public @interface Static {}

  /** Gives the value of a constant, before the class's own are set. */
  @Target(ElementType.METHOD)
  public @interface Constant {
    /** Its name, if that is not the method's in capitals. */
    String value() default "";
  }

  /**
   * Marks a native method that stands for an instance method or constructor of the patched class.
   * The first parameter is {@code this}. The call ignores access and overriding.
   */
  @Target(ElementType.METHOD)
  public @interface Own {}
}
