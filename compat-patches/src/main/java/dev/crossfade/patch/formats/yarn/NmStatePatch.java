package dev.crossfade.patch.formats.yarn;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.patch.common.Formats;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.api.protocolrecords.StartContainerRequest;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.security.ContainerTokenIdentifier;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ResourceMappings.AssignedResources;
import org.apache.hadoop.yarn.server.records.Version;
import org.apache.hadoop.yarn.server.utils.LeveldbIterator;
import org.iq80.leveldb.DB;

/**
 * A 2.7 NodeManager does not start if a container's state has a key that it does not know, and 2.10
 * kills that container (YARN-5547). Until the commit, Hadoop 3 keeps such keys in a part of the
 * same database that Hadoop 2 never reads, and recovers from both parts. At its start it moves
 * there what a NodeManager without the agent has stored.
 */
final class NmStatePatch extends Patch {
  private static final String STORE = "yarn.server.nodemanager.recovery.NMLeveldbStateStoreService";

  NmStatePatch() {
    super(
        Declaration.format("nm-state").upstream("YARN-5547"),
        change("checkVersion()", Open.class).assuming(STORE, NmStateDb.MARK_UNHEALTHY),
        change("dbStoreVersion(Version)", KeepVersion.class),
        change("loadContainerState(LeveldbIterator,String)", Load.class),
        change("storeContainer(ContainerId,int,long,StartContainerRequest)", Start.class),
        change("storeContainerUpdateToken(ContainerId,ContainerTokenIdentifier)", Update.class),
        change("storeContainerQueued(ContainerId)", Detail.class),
        change("removeContainerQueued(ContainerId)", Detail.class),
        change("storeContainerPaused(ContainerId)", Detail.class),
        change("removeContainerPaused(ContainerId)", Detail.class),
        change("storeContainerRemainingRetryAttempts(ContainerId,int)", Detail.class),
        change("storeContainerRestartTimes(ContainerId,List)", Detail.class),
        change("storeContainerWorkDir(ContainerId,String)", Detail.class),
        change("storeContainerLogDir(ContainerId,String)", Detail.class),
        change("storeAssignedResources(Container,String,List)", Assign.class),
        change("releaseAssignedResources(ContainerId,String)", Release.class)
            .when(STORE, "releaseAssignedResources"),
        change("removeContainer(ContainerId)", Remove.class));
  }

  private static Change change(String method, Class<?> advice) {
    return new Change(STORE, method, advice)
        .in(ProcessType.NODE_MANAGER)
        .when(STORE, ContainerKeys.RESTART_TIMES);
  }

  static final class Open {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.This Service store, @Advice.FieldValue("db") DB db)
        throws IOException {
      if (NmStateDb.open(store, db)) {
        ContainerKeys.repair(store, db);
      }
      ContainerKeys.cleanUp(store, db);
      return NmStateDb.isKeptFor27(store, db);
    }
  }

  static final class KeepVersion {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Service store,
        @Advice.FieldValue("db") DB db,
        @Advice.Argument(value = 0, readOnly = false) Version version)
        throws IOException {
      if (NmStateDb.isKeptFor27(store, db)) {
        version = NmStateDb.versionOf27();
      }
    }
  }

  /** Hadoop's own parser reads a joined copy, so that it alone says what each key means. */
  static final class Load {
    @Advice.OnMethodEnter
    static boolean enter(
        @Advice.This Service store,
        @Advice.FieldValue("db") DB db,
        @Advice.Argument(value = 0, readOnly = false) LeveldbIterator keys,
        @Advice.Argument(value = 1, readOnly = false) String prefix)
        throws IOException {
      String joined = ContainerKeys.join(store, db, keys, prefix);
      if (joined != null) {
        prefix = joined;
        keys = NmStateDb.seek(db, joined);
      }
      return joined != null;
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, backupArguments = false)
    static void exit(
        @Advice.This Service store,
        @Advice.FieldValue("db") DB db,
        @Advice.Enter boolean joined,
        @Advice.Argument(0) LeveldbIterator keys,
        @Advice.Argument(1) String prefix)
        throws IOException {
      if (joined) {
        keys.close();
        NmStateDb.deleteAll(store, db, prefix);
      }
    }
  }

  static final class Start {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This Service store,
        @Advice.FieldValue("db") DB db,
        @Advice.Argument(0) ContainerId container,
        @Advice.Argument(1) int version,
        @Advice.Argument(2) long startTime,
        @Advice.Argument(3) StartContainerRequest request)
        throws IOException {
      if (Formats.areOld(store.getConfig())) {
        LaunchTokens.toOldFormat(request.getContainerLaunchContext());
      }
      return ContainerKeys.start(store, db, container, version, startTime, request);
    }
  }

  static final class Update {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This Service store,
        @Advice.FieldValue("db") DB db,
        @Advice.Argument(0) ContainerId container,
        @Advice.Argument(1) ContainerTokenIdentifier token)
        throws IOException {
      return ContainerKeys.update(store, db, container, token);
    }
  }

  /** For the methods that store one text, or a mere mark, or remove it. */
  static final class Detail {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This Service store,
        @Advice.FieldValue("db") DB db,
        @Advice.Origin("#m") String method,
        @Advice.AllArguments Object[] arguments)
        throws IOException {
      byte[] value = NmStateDb.bytes(arguments.length == 1 ? "" : arguments[1]);
      return ContainerKeys.setAside(
          store,
          db,
          (ContainerId) arguments[0],
          ContainerKeys.suffixOf(method),
          method.startsWith("remove") ? null : value);
    }
  }

  static final class Assign {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This Service store,
        @Advice.FieldValue("db") DB db,
        @Advice.Argument(0) Container container,
        @Advice.Argument(1) String type,
        @Advice.Argument(2) List<Serializable> devices)
        throws IOException {
      AssignedResources assigned = new AssignedResources();
      assigned.updateAssignedResources(devices);
      boolean stored =
          ContainerKeys.setAside(
              store,
              db,
              container.getContainerId(),
              ContainerKeys.ASSIGNED + type,
              assigned.toBytes());
      if (stored) {
        container.getResourceMappings().addAssignedResources(type, assigned);
      }
      return stored;
    }
  }

  static final class Release {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This Service store,
        @Advice.FieldValue("db") DB db,
        @Advice.Argument(0) ContainerId container,
        @Advice.Argument(1) String type)
        throws IOException {
      return ContainerKeys.setAside(store, db, container, ContainerKeys.ASSIGNED + type, null);
    }
  }

  static final class Remove {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This Service store,
        @Advice.FieldValue("db") DB db,
        @Advice.Argument(0) ContainerId container)
        throws IOException {
      ContainerKeys.removeAsideKeys(store, db, container);
    }
  }
}
