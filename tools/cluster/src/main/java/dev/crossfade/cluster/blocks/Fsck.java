package dev.crossfade.cluster.blocks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.cluster.web.Endpoint;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URLEncoder;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.security.UserGroupInformation;

/** A NameNode's {@code /fsck}. Each request has a block id, so Hadoop never checks a directory. */
final class Fsck {
  private static final Pattern REPLICATION =
      Pattern.compile("^No\\. of Expected Replica: (\\d+)$", Pattern.MULTILINE);

  private final Endpoint web;

  Fsck(Endpoint web) {
    this.web = web;
  }

  /** The highest among its file and its snapshots. Empty if the block has gone. */
  OptionalInt replicationOf(BlockReplicas block) throws IOException {
    Matcher replication = REPLICATION.matcher(web.text(pageOf(block.toString())));
    return replication.find()
        ? OptionalInt.of(Integer.parseInt(replication.group(1)))
        : OptionalInt.empty();
  }

  /** The caller closes the answer. */
  BufferedReader askAgent(String request) throws IOException {
    String page = pageOf("none") + "&path=" + URLEncoder.encode(request, UTF_8.name());
    return new BufferedReader(new InputStreamReader(web.request(page).getInputStream(), UTF_8));
  }

  private static String pageOf(String blockId) throws IOException {
    String user =
        URLEncoder.encode(UserGroupInformation.getLoginUser().getShortUserName(), UTF_8.name());
    // Under Kerberos, Hadoop 3 ignores ugi, and without SPNEGO it wants user.name.
    return "/fsck?ugi=" + user + "&user.name=" + user + "&blockId=" + blockId;
  }
}
