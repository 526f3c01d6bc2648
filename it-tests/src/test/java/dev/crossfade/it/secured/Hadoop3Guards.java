package dev.crossfade.it.secured;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.it.secured.Guards.Ticket;
import dev.crossfade.it.support.Kerberos;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.sasl.RealmCallback;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslClient;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.NameNodeProxies;
import org.apache.hadoop.hdfs.net.Peer;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.datatransfer.Sender;
import org.apache.hadoop.hdfs.protocol.datatransfer.sasl.DataTransferSaslUtil;
import org.apache.hadoop.hdfs.protocol.proto.DataTransferProtos.BlockOpResponseProto;
import org.apache.hadoop.hdfs.security.token.block.BlockTokenIdentifier;
import org.apache.hadoop.hdfs.security.token.block.DataEncryptionKey;
import org.apache.hadoop.hdfs.server.datanode.CachingStrategy;
import org.apache.hadoop.hdfs.server.protocol.NamenodeProtocol;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.security.token.Token;

/** Speaks the data transfer protocol through Hadoop 3's classes. */
public final class Hadoop3Guards implements Guards {
  private static final int TIMEOUT_MILLIS = 60_000;

  private DistributedFileSystem hdfs;
  private LocatedBlock block;

  private interface Operation {
    void send(Sender sender) throws IOException;
  }

  @Override
  public String read(String file, int dataNode, Ticket ticket) throws IOException {
    locate(file);
    Token<BlockTokenIdentifier> token = tokenFor(ticket);
    return statusOf(
        dataNode,
        sender ->
            sender.readBlock(
                block.getBlock(),
                token,
                "guards",
                0,
                1,
                true,
                CachingStrategy.newDefaultStrategy()));
  }

  @Override
  public String copy(String file, int dataNode) throws IOException {
    locate(file);
    return statusOf(dataNode, sender -> sender.copyBlock(block.getBlock(), block.getBlockToken()));
  }

  private String statusOf(int port, Operation operation) throws IOException {
    DatanodeInfo node =
        Stream.of(block.getLocations())
            .filter(holder -> holder.getXferPort() == port)
            .findAny()
            .orElseThrow();
    try (Peer peer =
        hdfs.getClient().newConnectedPeer(loopback(port), block.getBlockToken(), node)) {
      operation.send(
          new Sender(new DataOutputStream(new BufferedOutputStream(peer.getOutputStream()))));
      return BlockOpResponseProto.parseDelimitedFrom(peer.getInputStream()).getStatus().name();
    }
  }

  @Override
  public String negotiate(String file, int dataNode, Ticket ticket, String request)
      throws IOException {
    locate(file);
    SaslClient sasl = saslClient(tokenFor(ticket));
    try (Socket socket = new Socket()) {
      socket.connect(loopback(dataNode));
      socket.setSoTimeout(TIMEOUT_MILLIS);
      DataOutputStream out = new DataOutputStream(socket.getOutputStream());
      InputStream in = socket.getInputStream();
      out.writeInt(DataTransferSaslUtil.SASL_TRANSFER_MAGIC_NUMBER);
      if (request.isEmpty()) {
        DataTransferSaslUtil.sendSaslMessage(out, new byte[0]);
      } else {
        DataTransferSaslUtil.sendSaslMessageHandshakeSecret(
            out, new byte[0], request.getBytes(UTF_8), block.getBlock().getBlockPoolId());
      }
      DataTransferSaslUtil.sendSaslMessage(
          out, sasl.evaluateChallenge(DataTransferSaslUtil.readSaslMessage(in)));
      sasl.evaluateChallenge(DataTransferSaslUtil.readSaslMessage(in));
      return (String) sasl.getNegotiatedProperty(Sasl.QOP);
    }
  }

  /** Under encrypted transfer, a client authenticates with a key instead of its token. */
  private SaslClient saslClient(Token<?> token) throws IOException {
    DataEncryptionKey key = hdfs.getClient().newDataEncryptionKey();
    String name =
        key == null
            ? base64(token.getIdentifier())
            : key.keyId + " " + key.blockPoolId + " " + base64(key.nonce);
    String password = base64(key == null ? token.getPassword() : key.encryptionKey);
    return Sasl.createSaslClient(
        new String[] {"DIGEST-MD5"},
        name,
        "hdfs",
        "0",
        Map.of(Sasl.QOP, "auth,auth-int,auth-conf"),
        callbacks -> {
          for (Callback callback : callbacks) {
            if (callback instanceof NameCallback asked) {
              asked.setName(name);
            } else if (callback instanceof PasswordCallback asked) {
              asked.setPassword(password.toCharArray());
            } else if (callback instanceof RealmCallback asked) {
              asked.setText(asked.getDefaultText());
            }
          }
        });
  }

  @Override
  public List<String> storagesInToken(String file) throws IOException {
    locate(file);
    return List.of(block.getBlockToken().decodeIdentifier().getStorageIds());
  }

  private void locate(String file) throws IOException {
    hdfs = Login.as(Kerberos.HDFS);
    block = hdfs.getClient().getLocatedBlocks(file, 0).get(0);
  }

  private Token<BlockTokenIdentifier> tokenFor(Ticket ticket) throws IOException {
    Token<BlockTokenIdentifier> genuine = block.getBlockToken();
    if (ticket == Ticket.GENUINE) {
      return genuine;
    }
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(genuine.getIdentifier()));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    long expiry = WritableUtils.readVLong(in);
    WritableUtils.writeVLong(
        out, ticket == Ticket.EXPIRED ? System.currentTimeMillis() - 1_000 : expiry + 1);
    in.transferTo(out);
    if (ticket == Ticket.GRANTING_AUTH || ticket == Ticket.FORGED_GRANT) {
      Text.writeString(out, "auth");
    }
    byte[] identifier = bytes.toByteArray();
    boolean forged = ticket == Ticket.FORGED || ticket == Ticket.FORGED_GRANT;
    byte[] password = forged ? genuine.getPassword() : sign(identifier);
    return new Token<>(identifier, password, genuine.getKind(), genuine.getService());
  }

  /** The superuser may fetch the keys, as the Balancer does. */
  private byte[] sign(byte[] identifier) throws IOException {
    NamenodeProtocol nameNode =
        NameNodeProxies.createProxy(hdfs.getConf(), hdfs.getUri(), NamenodeProtocol.class)
            .getProxy();
    try {
      Mac mac = Mac.getInstance("HmacSHA1");
      mac.init(nameNode.getBlockKeys().getCurrentKey().getKey());
      return mac.doFinal(identifier);
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  private static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }
}
