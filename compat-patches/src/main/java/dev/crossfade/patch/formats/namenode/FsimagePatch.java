package dev.crossfade.patch.formats.namenode;

import static dev.crossfade.patch.formats.namenode.NameNodeChanges.storage;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.patch.common.PrivateMembers;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.protocolPB.PBHelperClient;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory;
import org.apache.hadoop.hdfs.server.namenode.FSImageFormatProtobuf;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.FsImageProto.FileSummary;
import org.apache.hadoop.hdfs.server.namenode.FsImageProto.FilesUnderConstructionSection.FileUnderConstructionEntry;
import org.apache.hadoop.hdfs.server.namenode.FsImageProto.INodeSection;
import org.apache.hadoop.hdfs.server.namenode.INode;
import org.apache.hadoop.hdfs.server.namenode.INodeDirectoryAttributes;
import org.apache.hadoop.hdfs.server.namenode.LeaseManager;
import org.apache.hadoop.hdfs.server.namenode.SaveNamespaceContext;

/**
 * An image that Hadoop 3 marks with Hadoop 2's layout version is not one that Hadoop 2 can load
 * (HDFS-14831). Its names are numbered in a new way. It may also have sub-sections, quotas for new
 * storage types, and leases on deleted files. Now it has none of these.
 */
final class FsimagePatch extends Patch {
  private static final String IMAGE = "FSImageFormatProtobuf$Saver";
  private static final String INODES = "FSImageFormatPBINode$Saver";

  FsimagePatch() {
    super(
        Declaration.format("fsimage").upstream("HDFS-14831"),
        storage(INODES, "<init>(Saver,Builder)", Begin.class),
        storage(INODES, "buildPermissionStatus(INodeAttributes)", Owners.class),
        storage(INODES, "buildAclEntries(AclFeature)", Acls.class),
        storage(INODES, "buildXAttrs(XAttrFeature)", XAttrs.class),
        storage(INODES, "buildINodeDirectory(INodeDirectoryAttributes,SaverContext)", Quotas.class),
        storage(INODES, "serializeFilesUCSection(OutputStream)", Leases.class)
            .assuming(NameNodeChanges.PACKAGE + NameNodeChanges.NAMESYSTEM, "getLeaseManager")
            .assuming(NameNodeChanges.PACKAGE + "LeaseManager", "getINodeIdWithLeases"),
        storage(IMAGE, "saveStringTableSection(Builder)", Table.class),
        storage(IMAGE, "enableSubSectionsIfRequired()", NoSubSections.class)
            .when(NameNodeChanges.PACKAGE + IMAGE, "enableSubSectionsIfRequired")
            .assuming(NameNodeChanges.PACKAGE + "SaveNamespaceContext", "getSourceNamesystem"));
  }

  static final class Begin {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(1) FileSummary.Builder summary) {
      LegacyStringTable.begin(summary.getLayoutVersion() == LegacyLayout.VERSION);
    }
  }

  static final class Owners {
    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) long packed) {
      packed = LegacyStringTable.permissionOf(packed);
    }
  }

  static final class Acls {
    @Advice.OnMethodExit
    static void exit(@Advice.Return INodeSection.AclFeatureProto.Builder acl) {
      if (LegacyStringTable.isInUse()) {
        LegacyStringTable.renumber(acl);
      }
    }
  }

  static final class XAttrs {
    @Advice.OnMethodExit
    static void exit(@Advice.Return INodeSection.XAttrFeatureProto.Builder xattrs) {
      if (LegacyStringTable.isInUse()) {
        LegacyStringTable.renumber(xattrs);
      }
    }
  }

  /**
   * Loading a snapshot's copy of a directory turns each unset quota into 0, which limits nothing.
   */
  static final class Quotas {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) INodeDirectoryAttributes directory,
        @Advice.Return INodeSection.INodeDirectory.Builder saved) {
      if (saved.hasTypeQuotas() && !(directory instanceof INode) && LegacyStringTable.isInUse()) {
        INodeSection.QuotaByStorageTypeFeatureProto.Builder quotas = saved.getTypeQuotasBuilder();
        for (int i = quotas.getQuotasCount() - 1; i >= 0; i--) {
          INodeSection.QuotaByStorageTypeEntryProto quota = quotas.getQuotas(i);
          if (quota.getQuota() == 0
              && NewEnumsPatch.Types.isNew(
                  PBHelperClient.convertStorageType(quota.getStorageType()))) {
            quotas.removeQuotas(i);
          }
        }
      }
    }
  }

  /**
   * Hadoop 3 gives a lease to an open file that only a snapshot still has. 2.7 keeps leases by
   * path, and cannot start with one that leads nowhere.
   */
  static final class Leases {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.FieldValue("fsn") FSNamesystem namesystem,
        @Advice.FieldValue("parent") FSImageFormatProtobuf.Saver saver,
        @Advice.FieldValue("summary") FileSummary.Builder summary,
        @Advice.Argument(0) OutputStream out)
        throws IOException {
      if (!LegacyStringTable.isInUse()) {
        return false;
      }
      write(namesystem, out);
      saver.commitSection(summary, FSImageFormatProtobuf.SectionName.FILES_UNDERCONSTRUCTION);
      return true;
    }

    static void write(FSNamesystem namesystem, OutputStream out) throws IOException {
      Object leases = PrivateMembers.get(FSNamesystem.class, namesystem, "getLeaseManager");
      FSDirectory tree = namesystem.getFSDirectory();
      for (Object id :
          (Collection<?>) PrivateMembers.get(LeaseManager.class, leases, "getINodeIdWithLeases")) {
        INode file = tree.getInode((Long) id);
        if (file != null && file.asFile().isUnderConstruction() && isAtItsPath(file, tree)) {
          FileUnderConstructionEntry.newBuilder()
              .setInodeId(file.getId())
              .setFullPath(file.getFullPathName())
              .build()
              .writeDelimitedTo(out);
        }
      }
    }

    static boolean isAtItsPath(INode file, FSDirectory tree) {
      String path = file.getFullPathName();
      try {
        INode found = path.startsWith("/") ? tree.getINode(path) : null;
        return found != null && found.getId() == file.getId();
      } catch (IOException e) {
        // A file or a link has taken the name of a directory on the way.
        return false;
      }
    }
  }

  static final class Table {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This FSImageFormatProtobuf.Saver saver,
        @Advice.FieldValue("sectionOutputStream") OutputStream out,
        @Advice.Argument(0) FileSummary.Builder summary)
        throws IOException {
      if (summary.getLayoutVersion() != LegacyLayout.VERSION) {
        return false;
      }
      LegacyStringTable.writeTo(out);
      saver.commitSection(summary, FSImageFormatProtobuf.SectionName.STRING_TABLE);
      return true;
    }
  }

  /** They only speed up loading, so {@code dfs.image.parallel.load} can wait for the commit. */
  static final class NoSubSections {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.FieldValue("context") SaveNamespaceContext context)
        throws IOException {
      return LegacyLayout.isWrittenBy(
          (FSNamesystem)
              PrivateMembers.get(SaveNamespaceContext.class, context, "getSourceNamesystem"));
    }
  }
}
