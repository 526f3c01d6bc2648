package dev.crossfade.patch.formats.namenode;

import static dev.crossfade.patch.formats.namenode.NameNodeChanges.NAMESYSTEM;
import static dev.crossfade.patch.formats.namenode.NameNodeChanges.request;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.crypto.CipherSuite;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.protocol.BlockStoragePolicy;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.io.erasurecode.ErasureCodeConstants;
import org.jspecify.annotations.Nullable;

/**
 * In the old layout, Hadoop 3 still logs storage types, storage policies and ciphers that Hadoop 2
 * dies of. Now it refuses them. It does refuse erasure coding, but with no reason, and also what
 * stores nothing new: asking for a policy, or for plain replication, as each Hadoop 3 client does
 * to submit a job. Now those work.
 */
final class NewEnumsPatch extends Patch {
  NewEnumsPatch() {
    super(
        Declaration.format("new-enums"),
        request(NAMESYSTEM, "setQuota(String,long,long,StorageType)", Quota.class),
        request(NAMESYSTEM, "setStoragePolicy(String,String)", Policy.class),
        request(
            NAMESYSTEM,
            "startFile(String,PermissionStatus,String,String,EnumSet,boolean,short,long,"
                + "CryptoProtocolVersion[],String,String,boolean)",
            Create.class),
        NameNodeChanges.replayed(
            NameNodeChanges.ZONES,
            "addEncryptionZone(Long,CipherSuite,CryptoProtocolVersion,String)",
            Cipher.class),
        request(NAMESYSTEM, "checkErasureCodingSupported(String)", ErasureCoding.class),
        request(NAMESYSTEM, "setErasureCodingPolicy(String,String,boolean)", Striping.class));
  }

  static final class Types {
    static boolean isNew(StorageType type) {
      return type.compareTo(StorageType.ARCHIVE) > 0;
    }

    static boolean isNew(@Nullable BlockStoragePolicy policy) {
      for (StorageType type : policy == null ? StorageType.EMPTY_ARRAY : policy.getStorageTypes()) {
        if (isNew(type)) {
          return true;
        }
      }
      return false;
    }

    static void check(@Nullable String policyName, FSNamesystem namesystem) throws IOException {
      if (policyName == null || policyName.isEmpty() || !LegacyLayout.isWrittenBy(namesystem)) {
        return;
      }
      BlockStoragePolicy policy = namesystem.getBlockManager().getStoragePolicy(policyName);
      if (isNew(policy)) {
        throw LegacyLayout.refusal("The storage policy " + policy.getName());
      }
    }
  }

  static final class Quota {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This FSNamesystem namesystem,
        @Advice.Argument(2) long quota,
        @Advice.Argument(3) @Nullable StorageType type)
        throws IOException {
      // Clearing a quota that is not set logs nothing.
      if (type != null
          && Types.isNew(type)
          && quota != HdfsConstants.QUOTA_RESET
          && LegacyLayout.isWrittenBy(namesystem)) {
        throw LegacyLayout.refusal("A quota for " + type + " storage");
      }
    }
  }

  static final class Policy {
    @Advice.OnMethodEnter
    static void enter(@Advice.This FSNamesystem namesystem, @Advice.Argument(1) String policy)
        throws IOException {
      Types.check(policy, namesystem);
    }
  }

  static final class Create {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This FSNamesystem namesystem, @Advice.Argument(10) @Nullable String policy)
        throws IOException {
      Types.check(policy, namesystem);
    }
  }

  /** Both creating a zone and copying its raw attribute come here before they change anything. */
  static final class Cipher {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("dir") FSDirectory tree, @Advice.Argument(1) CipherSuite suite)
        throws IOException {
      if (suite.compareTo(CipherSuite.AES_CTR_NOPADDING) > 0
          && LegacyLayout.isBeingLoggedBy(tree)) {
        throw LegacyLayout.refusal("The cipher " + suite.getName());
      }
    }
  }

  static final class ErasureCoding {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.This FSNamesystem namesystem, @Advice.Argument(0) String operation)
        throws IOException {
      if (!LegacyLayout.isWrittenBy(namesystem)) {
        return false;
      }
      if (operation.startsWith("get") || operation.endsWith("setErasureCodingPolicy")) {
        return true;
      }
      throw LegacyLayout.refusal("Erasure coding");
    }
  }

  /** A directory's policy is an extended attribute, which Hadoop 2 keeps without reading it. */
  static final class Striping {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This FSNamesystem namesystem, @Advice.Argument(1) @Nullable String policy)
        throws IOException {
      if (!ErasureCodeConstants.REPLICATION_POLICY_NAME.equals(policy)
          && LegacyLayout.isWrittenBy(namesystem)) {
        throw LegacyLayout.refusal("Erasure coding");
      }
    }
  }
}
