package dev.crossfade.patch.interop.hftp;

import static java.time.ZoneOffset.UTC;

import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.security.PrivilegedExceptionAction;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.hadoop.fs.ContentSummary;
import org.apache.hadoop.fs.MD5MD5CRC32FileChecksum;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.protocol.ClientProtocol;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.DirectoryListing;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.hdfs.server.namenode.NameNodeHttpServer;
import org.apache.hadoop.io.MD5Hash;
import org.apache.hadoop.security.UserGroupInformation;

/** Answers the requests of {@code HftpFileSystem} on the NameNode, as the user who makes them. */
public final class HftpServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;
  private static final String LIST = "/listPaths";
  private static final String DATA = "/data";
  private static final String SUMMARY = "/contentSummary";
  public static final List<String> CALLS = Arrays.asList(LIST, DATA, SUMMARY, "/fileChecksum");

  private static final DateTimeFormatter TIMES =
      DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ssZ", Locale.ROOT).withZone(UTC);

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String call = request.getServletPath();
    try {
      String path = pathOf(request);
      PrivilegedExceptionAction<?> answer =
          () -> {
            answer(call, path, request, response);
            return path;
          };
      HftpCallers.of(request, getServletContext()).doAs(answer);
    } catch (IOException e) {
      if (call.equals(DATA)) {
        response.sendError(HttpServletResponse.SC_BAD_REQUEST, e.getMessage());
      } else {
        response.resetBuffer();
        new HftpReply(response).failure(request.getRequestURI(), e);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }

  /** Jetty's own decoding would drop all that follows a semicolon. */
  private static String pathOf(HttpServletRequest request) throws IOException {
    for (String option : Arrays.asList("recursive", "filter", "exclude")) {
      if (request.getParameter(option) != null) {
        throw new IOException("HFTP no longer has the option " + option + ". Use WebHDFS for it");
      }
    }
    String path = request.getRequestURI().replaceFirst("^/[^/]*/?", "/");
    return URLDecoder.decode(path.replace("+", "%2B"), "UTF-8");
  }

  private static String encoded(String text) throws IOException {
    return URLEncoder.encode(text, "UTF-8").replace("+", "%20").replace("%2F", "/");
  }

  private void answer(
      String call, String path, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    NameNode nameNode = NameNodeHttpServer.getNameNodeFromContext(getServletContext());
    ClientProtocol names = nameNode.getRpcServer();
    if (names == null) {
      throw new IOException("The NameNode is still starting");
    } else if (call.equals(LIST)) {
      list(names, path, new HftpReply(response));
    } else if (call.equals(DATA)) {
      redirect(nameNode, path, request, response);
    } else if (call.equals(SUMMARY)) {
      summarize(names.getContentSummary(path), new HftpReply(response));
    } else {
      checksum(nameNode, path, new HftpReply(response));
    }
  }

  /** The path itself comes first. To the client, an empty listing means that it does not exist. */
  private static void list(ClientProtocol names, String path, HftpReply reply) throws IOException {
    HdfsFileStatus own = names.getFileInfo(path);
    reply.open("listing", "path", path);
    try {
      if (own != null) {
        describe(path, own, reply);
      }
      byte[] after = HdfsFileStatus.EMPTY_NAME;
      boolean more = own != null && own.isDirectory();
      while (more) {
        DirectoryListing page = names.getListing(path, after, false);
        if (page == null) {
          throw new IOException(path + " was deleted while it was being listed");
        }
        for (HdfsFileStatus child : page.getPartialListing()) {
          describe(child.getFullName(path), child, reply);
        }
        after = page.getLastName();
        more = page.hasMore();
      }
    } catch (IOException e) {
      reply.failure(path, e);
    }
    reply.close("listing");
  }

  private static void describe(String path, HdfsFileStatus file, HftpReply reply)
      throws IOException {
    Object[] attributes = {
      "path", encoded(path),
      "modified", TIMES.format(Instant.ofEpochMilli(file.getModificationTime())),
      "accesstime", TIMES.format(Instant.ofEpochMilli(file.getAccessTime())),
      "size", file.getLen(),
      "replication", file.getReplication(),
      "blocksize", file.getBlockSize(),
      "permission", (file.isDirectory() ? "d" : "-") + file.getPermission(),
      "owner", file.getOwner(),
      "group", file.getGroup()
    };
    reply.element(file.isDirectory() ? "directory" : "file", attributes);
  }

  /** The address is that of Hadoop 2's DataNodes, which are upgraded after the NameNode. */
  private static void redirect(
      NameNode nameNode, String path, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    ClientProtocol names = nameNode.getRpcServer();
    LocatedBlocks blocks = names.getBlockLocations(path, 0, 1);
    if (blocks.locatedBlockCount() == 0) {
      response.setContentLength(0);
      return;
    }
    DatanodeInfo[] holders = blocks.get(0).getLocations();
    if (holders.length == 0) {
      throw new IOException("No live DataNode has the first block of " + path);
    }
    DatanodeInfo node = holders[0];
    String token = request.getParameter(HftpCallers.TOKEN);
    response.sendRedirect(
        String.format(
            Locale.ROOT,
            "%s://%s:%d/streamFile%s?ugi=%s&nnaddr=%s%s",
            request.getScheme(),
            node.getHostName(),
            request.isSecure() ? node.getInfoSecurePort() : node.getInfoPort(),
            encoded(path),
            encoded(UserGroupInformation.getCurrentUser().getShortUserName()),
            encoded(nameNode.getNameNodeAddressHostPortString()),
            token == null ? "" : "&" + HftpCallers.TOKEN + "=" + encoded(token)));
  }

  private static void summarize(ContentSummary summary, HftpReply reply) throws IOException {
    Object[] attributes = {
      "length", summary.getLength(),
      "fileCount", summary.getFileCount(),
      "directoryCount", summary.getDirectoryCount(),
      "quota", summary.getQuota(),
      "spaceConsumed", summary.getSpaceConsumed(),
      "spaceQuota", summary.getSpaceQuota()
    };
    reply.element(ContentSummary.class.getName(), attributes);
  }

  /** The DataNodes send only a digest for each block. */
  private void checksum(NameNode nameNode, String path, HftpReply reply) throws IOException {
    try (DFSClient client =
        new DFSClient(nameNode.getNameNodeAddress(), HftpCallers.confOf(getServletContext()))) {
      MD5MD5CRC32FileChecksum checksum = client.getFileChecksum(path, Long.MAX_VALUE);
      ByteBuffer fields = ByteBuffer.wrap(checksum.getBytes());
      Object[] attributes = {
        "bytesPerCRC", fields.getInt(),
        "crcPerBlock", fields.getLong(),
        "crcType", checksum.getCrcType().name(),
        "md5",
            new MD5Hash(Arrays.copyOfRange(fields.array(), fields.position(), checksum.getLength()))
      };
      reply.element(MD5MD5CRC32FileChecksum.class.getName(), attributes);
    }
  }
}
