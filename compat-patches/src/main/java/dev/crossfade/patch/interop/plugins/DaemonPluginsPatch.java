package dev.crossfade.patch.interop.plugins;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.Restored;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hdfs.security.token.delegation.DelegationTokenSecretManager;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.VolumeChoosingPolicy;
import org.apache.hadoop.hdfs.server.namenode.HdfsAuditLogger;
import org.apache.hadoop.ipc.CallerContext;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.security.AccessRequest;
import org.apache.hadoop.yarn.security.AccessType;
import org.apache.hadoop.yarn.security.Permission;
import org.apache.hadoop.yarn.security.PrivilegedEntity;
import org.apache.hadoop.yarn.security.YarnAuthorizationProvider;

/**
 * Hadoop 3 calls an audit logger, a volume choosing policy or a YARN authorizer through methods
 * that Hadoop 2 did not have, so an old one fails each call with {@code AbstractMethodError}. Those
 * methods now default to the old ones. A plugin for Hadoop 3 overrides them, and is not affected.
 */
final class DaemonPluginsPatch extends Patch {
  DaemonPluginsPatch() {
    super(
        Declaration.interop("daemon-plugins").since(ReleaseLine.V3_3),
        defaults("hdfs.server.namenode.HdfsAuditLogger", Audit.class, ProcessType.NAME_NODE),
        defaults(
            "hdfs.server.datanode.fsdataset.VolumeChoosingPolicy",
            Volumes.class,
            ProcessType.DATA_NODE),
        defaults(
            "yarn.security.YarnAuthorizationProvider",
            Authorizer.class,
            ProcessType.RESOURCE_MANAGER));
  }

  private static Change defaults(String type, Class<?> methods, ProcessType daemon) {
    return Change.restoring(type, methods).in(daemon).when("ipc.ProtobufRpcEngine2");
  }

  static final class Audit {
    @Restored.Instance
    static void logAuditEvent(
        HdfsAuditLogger logger,
        boolean succeeded,
        String userName,
        InetAddress address,
        String command,
        String source,
        String target,
        FileStatus status,
        CallerContext context,
        UserGroupInformation user,
        DelegationTokenSecretManager tokens) {
      logger.logAuditEvent(
          succeeded, userName, address, command, source, target, status, user, tokens);
    }
  }

  static final class Volumes {
    @Restored.Instance
    static FsVolumeSpi chooseVolume(
        VolumeChoosingPolicy<?> policy, List<?> volumes, long replicaSize, String storageId)
        throws Throwable {
      Class<?>[] old = {List.class, long.class};
      return (FsVolumeSpi) call(policy, "chooseVolume", old, volumes, replicaSize);
    }
  }

  static final class Authorizer {
    @Restored.Instance
    static boolean checkPermission(YarnAuthorizationProvider authorizer, AccessRequest request)
        throws Throwable {
      Class<?>[] old = {AccessType.class, PrivilegedEntity.class, UserGroupInformation.class};
      return (Boolean)
          call(
              authorizer,
              "checkPermission",
              old,
              request.getAccessType(),
              request.getEntity(),
              request.getUser());
    }

    @Restored.Instance
    static void setPermission(
        YarnAuthorizationProvider authorizer,
        List<Permission> permissions,
        UserGroupInformation user)
        throws Throwable {
      Class<?>[] old = {PrivilegedEntity.class, Map.class, UserGroupInformation.class};
      for (Permission permission : permissions) {
        call(authorizer, "setPermission", old, permission.getTarget(), permission.getAcls(), user);
      }
    }
  }

  /** Calls a method that only the plugin declares, and throws what that throws. */
  static Object call(Object plugin, String name, Class<?>[] parameters, Object... arguments)
      throws Throwable {
    Method method = plugin.getClass().getMethod(name, parameters);
    method.setAccessible(true);
    try {
      return method.invoke(plugin, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }
}
