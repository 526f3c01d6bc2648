package dev.crossfade.it.hdfs.history;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.apache.hadoop.fs.CacheFlag;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.protocol.CacheDirectiveInfo;
import org.apache.hadoop.hdfs.protocol.CachePoolInfo;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicy;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.RollingUpgradeAction;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.SafeModeAction;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.erasurecode.ECSchema;

/** Sends the lines of a history that do not begin with a path. */
final class AdminCalls {
  private final Session session;
  private final List<Object> tokens = new ArrayList<>();

  AdminCalls(Session session) {
    this.session = session;
  }

  void send(String method, String... words) throws IOException {
    switch (method) {
      case "saveNamespace" -> inSafeMode(method);
      case "rollingUpgrade" -> {
        if (words[0].equals("PREPARE")) {
          inSafeMode(method, RollingUpgradeAction.PREPARE);
        } else {
          session.call(method, RollingUpgradeAction.valueOf(words[0]));
        }
      }
      case "setBalancerBandwidth" -> session.call(method, Long.parseLong(words[0]));
      case "getDelegationToken" ->
          tokens.add(session.call(method, new Text(System.getProperty("user.name"))));
      case "renewDelegationToken", "cancelDelegationToken" -> {
        if (!tokens.isEmpty()) {
          session.call(method, tokens.get(Integer.parseInt(words[0]) % tokens.size()));
        }
      }
      case "addCachePool", "modifyCachePool" -> session.call(method, pool(words));
      case "addCacheDirective", "modifyCacheDirective" ->
          session.call(method, directive(method, words), EnumSet.of(CacheFlag.FORCE));
      case "removeCacheDirective" -> session.call(method, Long.parseLong(words[0]));
      case "addErasureCodingPolicies" -> session.call(method, Striping.policies());
      default -> session.call(method, (Object[]) words);
    }
  }

  private void inSafeMode(String method, Object... arguments) throws IOException {
    session.call("setSafeMode", SafeModeAction.SAFEMODE_ENTER, false);
    try {
      session.call(method, arguments);
    } finally {
      session.call("setSafeMode", SafeModeAction.SAFEMODE_LEAVE, false);
    }
  }

  /** A name, a limit, and perhaps a default replication. */
  private static CachePoolInfo pool(String... words) {
    CachePoolInfo pool = new CachePoolInfo(words[0]).setLimit(Long.parseLong(words[1]));
    return words.length > 2 ? pool.setDefaultReplication(Short.parseShort(words[2])) : pool;
  }

  /** A pool, a path, an id to modify, and perhaps a replication. */
  private static CacheDirectiveInfo directive(String method, String... words) {
    return new CacheDirectiveInfo.Builder()
        .setPool(words[0])
        .setPath(new Path(words[1]))
        .setId(method.startsWith("add") ? null : Long.valueOf(words[2]))
        .setReplication(words.length > 3 ? Short.valueOf(words[3]) : null)
        .build();
  }

  private static final class Striping {
    static Object policies() {
      return new ErasureCodingPolicy[] {new ErasureCodingPolicy(new ECSchema("rs", 4, 2), 1024)};
    }
  }
}
