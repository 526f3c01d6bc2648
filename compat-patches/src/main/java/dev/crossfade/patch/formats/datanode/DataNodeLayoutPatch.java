package dev.crossfade.patch.formats.datanode;

import static dev.crossfade.patch.common.DataNodeChanges.change;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.patch.common.Formats;
import dev.crossfade.patch.common.VersionFiles;
import dev.crossfade.patch.common.storage.MarkerFiles;
import dev.crossfade.patch.common.storage.StorageMarker;
import dev.crossfade.patch.common.storage.StorageReports;
import dev.crossfade.selector.Names;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Properties;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.server.common.HdfsServerConstants.StartupOption;
import org.apache.hadoop.hdfs.server.common.Storage.StorageDirectory;
import org.apache.hadoop.hdfs.server.common.StorageInfo;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.StorageLocation;
import org.apache.hadoop.hdfs.server.protocol.NamespaceInfo;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop 3 moves a 2.7 DataNode's blocks to a new layout of directories (HDFS-8791), on which 2.7
 * does not start. Now the blocks stay where they are, and new blocks and new disks follow them.
 * Only the VERSION files and the path of a block are translated, so Hadoop finds nothing to
 * convert. A disk that was converted without the agent is {@linkplain ConvertedBlockPool converted
 * back}.
 */
final class DataNodeLayoutPatch extends Patch {
  private static final String DISKS = "DataStorage";
  private static final String POOL = "BlockPoolSliceStorage";
  private static final String READ = "setFieldsFromProperties(Properties,StorageDirectory)";
  private static final String WRITE = "setPropertiesFromFields(Properties,StorageDirectory)";

  DataNodeLayoutPatch() {
    super(
        Declaration.format("datanode-layout")
            .dependsOn("replica-cache", "namenode-layout")
            .upstream("HDFS-8791"),
        change(
            DISKS,
            "addStorageLocations(DataNode,NamespaceInfo,Collection,StartupOption)",
            Start.class),
        change("DataNode", "parseArguments(String[],Configuration)", Guard.class),
        change(
            POOL,
            "doTransition(StorageDirectory,NamespaceInfo,StartupOption,List,Configuration)",
            Prepare.class),
        change(
            POOL,
            "doUpgrade(String,StorageDirectory,NamespaceInfo,File,File,File,int,Configuration)",
            Finish.class),
        change(DISKS, READ, Read.class),
        change(POOL, READ, ReadPool.class),
        change(DISKS, WRITE, Write.class),
        change(POOL, WRITE, Write.class),
        change("DatanodeUtil", "idToBlockDir(File,long)", Locate.class));
  }

  /** Takes the argument that a DataNode without this patch refuses, before it touches a disk. */
  static final class Guard {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(value = 0, readOnly = false) String @Nullable [] arguments) {
      StorageReports.ofWhole(StorageMarker.NONE, StorageReports.NOT_OPEN);
      if (arguments != null && arguments.length > 0 && arguments[0].equals(Names.AGENT_GUARD)) {
        arguments = Arrays.copyOfRange(arguments, 1, arguments.length);
      }
    }
  }

  static final class Start {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) DataNode node,
        @Advice.Argument(1) NamespaceInfo pool,
        @Advice.Argument(2) Collection<StorageLocation> disks)
        throws IOException {
      DataNodeLayoutTarget.decide(node.getConf(), pool, disks);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) DataNode node,
        @Advice.Argument(1) NamespaceInfo pool,
        @Advice.Argument(2) Collection<StorageLocation> disks) {
      DataNodeLayoutTarget.report(node.getConf(), pool, disks);
    }
  }

  /** Hadoop has locked the disk by now, and has undone or completed any earlier conversion. */
  static final class Prepare {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) StorageDirectory pool,
        @Advice.Argument(2) StartupOption option,
        @Advice.Argument(4) Configuration conf)
        throws IOException {
      File root = pool.getRoot();
      if (root == null) {
        return;
      }
      if (DataNodeLayoutTarget.is27()) {
        MarkerFiles.write(new File(root, MarkerFiles.KEPT), StorageMarker.V2_7);
        ConvertedBlockPool.dropConvertedCopy(root);
        if (option != StartupOption.ROLLBACK) {
          ConvertedBlockPool.prepare(root);
        }
      } else if (!Formats.areOld(conf)) {
        MarkerFiles.write(new File(root, MarkerFiles.KEPT), StorageMarker.NONE);
      }
    }
  }

  static final class Finish {
    @Advice.OnMethodExit
    static void exit(@Advice.Argument(1) StorageDirectory pool) throws IOException {
      if (DataNodeLayoutTarget.is27()) {
        ConvertedBlockPool.dropConvertedCopy(pool.getRoot());
      }
    }
  }

  /** The two versions change places, so Hadoop takes a converted pool for one to convert. */
  static final class ReadPool {
    @Advice.OnMethodExit
    static void exit(@Advice.This StorageInfo pool) {
      if (!DataNodeLayoutTarget.is27()) {
        return;
      }
      if (pool.layoutVersion == DataNodeLayoutTarget.LAYOUT_OF_2_7) {
        pool.layoutVersion = DataNodeLayoutTarget.LATER_LAYOUT;
      } else if (pool.layoutVersion == DataNodeLayoutTarget.LATER_LAYOUT) {
        pool.layoutVersion = DataNodeLayoutTarget.LAYOUT_OF_2_7;
      }
    }
  }

  static final class Read {
    @Advice.OnMethodExit
    static void exit(@Advice.This StorageInfo storage) {
      if (storage.layoutVersion == DataNodeLayoutTarget.LAYOUT_OF_2_7
          && DataNodeLayoutTarget.is27()) {
        storage.layoutVersion = DataNodeLayoutTarget.LATER_LAYOUT;
      }
    }
  }

  static final class Write {
    @Advice.OnMethodExit
    static void exit(@Advice.Argument(0) Properties version) {
      if (DataNodeLayoutTarget.is27()) {
        version.setProperty(
            VersionFiles.LAYOUT, String.valueOf(DataNodeLayoutTarget.LAYOUT_OF_2_7));
      }
    }
  }

  static final class Locate {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter() {
      return DataNodeLayoutTarget.is27();
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.Enter boolean old,
        @Advice.Argument(0) File root,
        @Advice.Argument(1) long block,
        @Advice.Return(readOnly = false) File directory) {
      if (old) {
        directory =
            DataNodeLayoutTarget.directoryOf(block, root, DataNodeLayoutTarget.LAYOUT_OF_2_7);
      }
    }
  }
}
