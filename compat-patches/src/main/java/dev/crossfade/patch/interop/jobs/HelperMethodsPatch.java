package dev.crossfade.patch.interop.jobs;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.Restored;
import dev.crossfade.patch.common.OldJobs;
import dev.crossfade.patch.common.PrivateMembers;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hadoop.hdfs.DFSUtilClient;
import org.apache.hadoop.hdfs.HAUtilClient;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;

/**
 * Hadoop never marked these helper methods as public, but libraries such as Twill and Parquet call
 * them, and die with {@code NoSuchMethodError}. This puts them back. Those of HDFS have only moved
 * to its client's jar.
 */
final class HelperMethodsPatch extends Patch {
  HelperMethodsPatch() {
    super(
        Declaration.interop("helper-methods")
            .since(ReleaseLine.V3_3)
            .upstream("TWILL-262", "HADOOP-12436"),
        OldJobs.restoring("hdfs.DFSUtil", OfDfsUtil.class),
        OldJobs.restoring("hdfs.HAUtil", OfHaUtil.class),
        OldJobs.restoring("hdfs.server.namenode.NameNode", OfNameNode.class),
        OldJobs.restoring("fs.GlobPattern", OfGlobPattern.class));
  }

  static final class OfDfsUtil {
    @Restored.Static
    static Collection<String> getNameServiceIds(Configuration conf) {
      return DFSUtilClient.getNameServiceIds(conf);
    }

    @Restored.Static
    static Collection<String> getNameNodeIds(Configuration conf, String nameservice) {
      return DFSUtilClient.getNameNodeIds(conf, nameservice);
    }

    @Restored.Static
    static Map<String, Map<String, InetSocketAddress>> getHaNnRpcAddresses(Configuration conf) {
      return DFSUtilClient.getHaNnRpcAddresses(conf);
    }

    @Restored.Static
    static Map<String, Map<String, InetSocketAddress>> getHaNnWebHdfsAddresses(
        Configuration conf, String scheme) {
      return DFSUtilClient.getHaNnWebHdfsAddresses(conf, scheme);
    }

    @Restored.Static
    static BlockLocation[] locatedBlocks2Locations(LocatedBlocks blocks) {
      return DFSUtilClient.locatedBlocks2Locations(blocks);
    }

    @Restored.Static
    static BlockLocation[] locatedBlocks2Locations(List<LocatedBlock> blocks) {
      return DFSUtilClient.locatedBlocks2Locations(blocks);
    }

    @Restored.Static
    static boolean isHDFSEncryptionEnabled(Configuration conf) {
      return DFSUtilClient.isHDFSEncryptionEnabled(conf);
    }
  }

  static final class OfHaUtil {
    @Restored.Static
    static boolean isLogicalUri(Configuration conf, URI uri) {
      return HAUtilClient.isLogicalUri(conf, uri);
    }

    @Restored.Static
    static boolean isClientFailoverConfigured(Configuration conf, URI uri) {
      return HAUtilClient.isClientFailoverConfigured(conf, uri);
    }

    @Restored.Static
    static Text buildTokenServiceForLogicalUri(URI uri, String scheme) {
      return HAUtilClient.buildTokenServiceForLogicalUri(uri, scheme);
    }

    @Restored.Static
    static String buildTokenServicePrefixForLogicalUri(String scheme) {
      return HAUtilClient.buildTokenServicePrefixForLogicalUri(scheme);
    }

    @Restored.Static
    static URI getServiceUriFromToken(String scheme, Token<?> token) {
      return HAUtilClient.getServiceUriFromToken(scheme, token);
    }

    @Restored.Static
    static boolean isTokenForLogicalUri(Token<?> token) {
      return HAUtilClient.isTokenForLogicalUri(token);
    }

    @Restored.Static
    static void cloneDelegationTokenForLogicalUri(
        UserGroupInformation user, URI uri, Collection<InetSocketAddress> nameNodes) {
      HAUtilClient.cloneDelegationTokenForLogicalUri(user, uri, nameNodes);
    }
  }

  static final class OfNameNode {
    @Restored.Static
    static InetSocketAddress getAddress(String address) {
      return DFSUtilClient.getNNAddress(address);
    }

    @Restored.Static
    static InetSocketAddress getAddress(Configuration conf) {
      return DFSUtilClient.getNNAddress(conf);
    }

    @Restored.Static
    static InetSocketAddress getAddress(URI fileSystem) {
      return DFSUtilClient.getNNAddress(fileSystem);
    }

    @Restored.Static
    static URI getUri(InetSocketAddress nameNode) {
      return DFSUtilClient.getNNUri(nameNode);
    }
  }

  /** These now return RE2/J's kind of pattern, which prints as the same expression. */
  static final class OfGlobPattern {
    @Restored.Static
    static Pattern compile(String glob) throws IOException {
      return compiled(new GlobPattern(glob));
    }

    /** By reflection, as the type's name differs between Hadoop's plain and shaded jars. */
    @Restored.Instance
    static Pattern compiled(GlobPattern glob) throws IOException {
      return Pattern.compile(PrivateMembers.read(GlobPattern.class, glob, "compiled").toString());
    }
  }
}
