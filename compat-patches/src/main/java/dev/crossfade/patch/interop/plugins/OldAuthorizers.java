package dev.crossfade.patch.interop.plugins;

import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;

import dev.crossfade.agent.Restored;
import dev.crossfade.patch.common.PrivateMembers;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authorize.AccessControlList;
import org.apache.hadoop.yarn.security.AccessRequest;
import org.apache.hadoop.yarn.security.AccessType;
import org.apache.hadoop.yarn.security.ConfiguredYarnAuthorizer;
import org.apache.hadoop.yarn.security.Permission;
import org.apache.hadoop.yarn.security.PrivilegedEntity;
import org.apache.hadoop.yarn.security.YarnAuthorizationProvider;

/** The code of {@link DaemonPluginsPatch} for a YARN authorizer that was built for Hadoop 2.7. */
final class OldAuthorizers {
  private OldAuthorizers() {}

  /** Each method defaults to its counterpart. A plugin that wraps another calls the old ones. */
  static final class OfProvider {
    @Restored.Instance
    static boolean checkPermission(YarnAuthorizationProvider authorizer, AccessRequest request)
        throws Throwable {
      return check(authorizer, request.getAccessType(), request.getEntity(), request.getUser());
    }

    @Restored.Instance
    static boolean checkPermission(
        YarnAuthorizationProvider authorizer,
        AccessType access,
        PrivilegedEntity target,
        UserGroupInformation user) {
      return authorizer.checkPermission(
          new AccessRequest(target, user, access, null, null, Server.getRemoteAddress(), null));
    }

    @Restored.Instance
    static void setPermission(
        YarnAuthorizationProvider authorizer,
        List<Permission> permissions,
        UserGroupInformation user)
        throws Throwable {
      setEach(authorizer, permissions, user);
    }

    @Restored.Instance
    static void setPermission(
        YarnAuthorizationProvider authorizer,
        PrivilegedEntity target,
        Map<AccessType, AccessControlList> acls,
        UserGroupInformation user) {
      authorizer.setPermission(singletonList(new Permission(target, acls)), user);
    }
  }

  /** What a subclass reaches through {@code super}. */
  static final class OfConfigured {
    @Restored.Instance
    static boolean checkPermission(
        ConfiguredYarnAuthorizer authorizer,
        AccessType access,
        PrivilegedEntity target,
        UserGroupInformation user) {
      return checkPermissionInternal(authorizer, access, target, user);
    }

    /** Takes no lock, as on 2.7, so that a subclass may call it during a check. */
    @Restored.Instance
    @SuppressWarnings("unchecked")
    static void setPermission(
        ConfiguredYarnAuthorizer authorizer,
        PrivilegedEntity target,
        Map<AccessType, AccessControlList> acls,
        UserGroupInformation user)
        throws IOException {
      Object all = PrivateMembers.read(ConfiguredYarnAuthorizer.class, authorizer, "allAcls");
      ((Map<PrivilegedEntity, Object>) all).put(target, acls);
    }

    @Restored.Own
    static native boolean checkPermissionInternal(
        ConfiguredYarnAuthorizer authorizer,
        AccessType access,
        PrivilegedEntity target,
        UserGroupInformation user);
  }

  /** As on 2.7, a subclass is asked about the queue, and then about each of its parents. */
  static final class CheckInSubclass {
    static boolean checkPermissionInternal(
        ConfiguredYarnAuthorizer authorizer,
        AccessType access,
        PrivilegedEntity target,
        UserGroupInformation user)
        throws Throwable {
      return hasOldCheck(authorizer)
          ? check(authorizer, access, target, user)
          : OfConfigured.checkPermissionInternal(authorizer, access, target, user);
    }
  }

  static final class SetInSubclass {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This YarnAuthorizationProvider authorizer,
        @Advice.Argument(0) List<Permission> permissions,
        @Advice.Argument(1) UserGroupInformation user)
        throws Throwable {
      if (!hasOldSetter(authorizer)) {
        return false;
      }
      setEach(authorizer, permissions, user);
      return true;
    }
  }

  /** The Fair Scheduler of 2.7 asks no plugin, which may therefore allow more than its file. */
  static final class InFairScheduler {
    static YarnAuthorizationProvider getInstance(Configuration conf) throws NoSuchMethodException {
      YarnAuthorizationProvider authorizer = YarnAuthorizationProvider.getInstance(conf);
      return hasOldCheck(authorizer) || hasOldSetter(authorizer)
          ? FairSchedulerAcls.AUTHORIZER
          : authorizer;
    }
  }

  static boolean hasOldCheck(Object authorizer) throws NoSuchMethodException {
    // A list of applications takes a check for each, so Hadoop's own class skips the reflection.
    return authorizer.getClass() != ConfiguredYarnAuthorizer.class
        && OldMethods.isBypassed(
            oldCheckOf(authorizer),
            OldMethods.of(authorizer, "checkPermission", AccessRequest.class));
  }

  static boolean check(
      Object authorizer, AccessType access, PrivilegedEntity target, UserGroupInformation user)
      throws Throwable {
    return (Boolean)
        requireNonNull(OldMethods.call(oldCheckOf(authorizer), authorizer, access, target, user));
  }

  static Method oldCheckOf(Object authorizer) throws NoSuchMethodException {
    return OldMethods.of(
        authorizer,
        "checkPermission",
        AccessType.class,
        PrivilegedEntity.class,
        UserGroupInformation.class);
  }

  static boolean hasOldSetter(Object authorizer) throws NoSuchMethodException {
    return OldMethods.isBypassed(
        oldSetterOf(authorizer),
        OldMethods.of(authorizer, "setPermission", List.class, UserGroupInformation.class));
  }

  static void setEach(Object authorizer, List<Permission> permissions, UserGroupInformation user)
      throws Throwable {
    Method setter = oldSetterOf(authorizer);
    for (Permission permission : permissions) {
      OldMethods.call(setter, authorizer, permission.getTarget(), permission.getAcls(), user);
    }
  }

  static Method oldSetterOf(Object authorizer) throws NoSuchMethodException {
    return OldMethods.of(
        authorizer, "setPermission", PrivilegedEntity.class, Map.class, UserGroupInformation.class);
  }
}
