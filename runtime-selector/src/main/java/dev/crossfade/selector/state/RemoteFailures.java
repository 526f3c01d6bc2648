package dev.crossfade.selector.state;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import org.apache.hadoop.ipc.RemoteException;

/**
 * Tells apart the refusals of Hadoop's servers. It goes by name, as clients unwrap only some of
 * them, and a NameNode with HA or a Router passes one on as the text of another.
 */
public final class RemoteFailures {
  private RemoteFailures() {}

  /** Whether HDFS answers, but takes no new directory for now. */
  public static boolean refusesWrites(IOException failure) {
    return isSafeMode(failure) || isOverQuota(failure);
  }

  public static boolean isSafeMode(IOException failure) {
    return mentions(failure, "SafeModeException");
  }

  /** The limit on one directory's entries counts too. */
  public static boolean isOverQuota(IOException failure) {
    return mentions(failure, "QuotaExceededException")
        || mentions(failure, "MaxDirectoryItemsExceededException");
  }

  /**
   * Throws if service-level authorization shut the caller out. Hadoop makes that a subclass of the
   * exception for file permissions.
   *
   * @param acl the property that lists who may call this server
   */
  static void refuseIfUnauthorized(IOException failure, String server, String acl) {
    if (isUnauthorized(failure)) {
      throw new CrossfadeException(
          String.format(
              "the %s does not authorize this user (%s). Add the user to %s in that server's"
                  + " hadoop-policy.xml, and refresh its service ACLs",
              server, Printable.line(Printable.withoutTrace(failure)), acl),
          failure);
    }
  }

  static boolean isUnauthorized(IOException failure) {
    return mentions(failure, "AuthorizationException");
  }

  static boolean mentions(IOException failure, String name) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      String remote =
          cause instanceof RemoteException ? ((RemoteException) cause).getClassName() : "";
      if ((remote + cause).contains(name)) {
        return true;
      }
    }
    return false;
  }
}
