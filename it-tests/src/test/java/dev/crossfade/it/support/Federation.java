package dev.crossfade.it.support;

import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Ports;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** Two nameservices in a sandbox, each with one NameNode. The first is the default file system. */
public final class Federation {
  /** On one host, a daemon cannot tell its nameservice by its address, and needs this setting. */
  public static final String OWN_NAMESERVICE = "dfs.nameservice.id";

  public static final String RPC_ADDRESS = "dfs.namenode.rpc-address";
  private static final String WEB_ADDRESS = "dfs.namenode.http-address";

  private final Sandbox sandbox;

  /** Sets their addresses, and adds no daemon. */
  public Federation(Sandbox sandbox, String first, String second) throws IOException {
    this.sandbox = sandbox;
    sandbox
        .set("dfs.nameservices", first + "," + second)
        .set(RPC_ADDRESS + "." + first, URI.create(setting("fs.defaultFS")).getAuthority())
        .set(WEB_ADDRESS + "." + first, setting(WEB_ADDRESS))
        .set(RPC_ADDRESS + "." + second, Ports.nextAddress())
        .set(WEB_ADDRESS + "." + second, Ports.nextAddress());
  }

  /** Makes a NameNode of the sandbox the one of this nameservice. */
  public void assign(Daemon nameNode, String nameService) {
    nameNode
        .set(OWN_NAMESERVICE, nameService)
        .set(RPC_ADDRESS, rpcAddressOf(nameService))
        .set(WEB_ADDRESS, setting(WEB_ADDRESS + "." + nameService));
  }

  public String rpcAddressOf(String nameService) {
    return setting(RPC_ADDRESS + "." + nameService);
  }

  public DistributedFileSystem newClient(String nameService) throws IOException {
    URI address = URI.create("hdfs://" + rpcAddressOf(nameService));
    return (DistributedFileSystem) FileSystem.newInstance(address, WordCountRun.confOf(sandbox));
  }

  private String setting(String key) {
    return sandbox.settings().get(key);
  }
}
