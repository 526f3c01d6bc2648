package dev.crossfade.agent;

/**
 * Sends one class's calls of a method to a stand-in, where the caller is at fault and advice cannot
 * reach the call. It needs only ASM, which starts far sooner than Byte Buddy.
 *
 * <p>The stand-in is a static method with the callee's name, or {@code create} for a constructor.
 * It takes the receiver, if any, and then the arguments. {@code Object} may stand for any class.
 */
public final class Reroute {
  private Reroute() {}

  /**
   * A change that is needed where the caller names the callee.
   *
   * @param callee as in a class file, with as much of the descriptor as tells it from its
   *     overloads: {@code java/lang/Integer.parseInt(}
   */
  public static Change of(String caller, String callee, Class<?> standIns) {
    String owner = callee.substring(0, callee.indexOf('.'));
    String descriptor = callee.substring(callee.indexOf('('));
    return new Change(caller, callee, standIns).when(caller, owner, nameIn(callee), descriptor);
  }

  static boolean isOne(Change change) {
    return change.method != null && change.method.contains("/");
  }

  static String nameIn(String callee) {
    return callee.substring(callee.indexOf('.') + 1, callee.indexOf('('));
  }
}
