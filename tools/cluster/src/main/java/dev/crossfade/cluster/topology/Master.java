package dev.crossfade.cluster.topology;

import java.util.Collections;
import java.util.List;

/** Where one master is. */
public final class Master {
  public final Role role;

  /** Its nameservice, if that has a name. A Router may have several, with commas between them. */
  public final String nameService;

  /** The RPC address of a NameNode, ZKFC or JournalNode, and else the web address. */
  public final String address;

  /** For a ZKFC, the address of its NameNode. For any other, its own. */
  public final String id;

  /** The web addresses to try. A ZKFC has none. */
  public final List<String> webs;

  public Master(Role role, String nameService, String address, String id, List<String> webs) {
    this.role = role;
    this.nameService = nameService;
    this.address = address;
    this.id = id;
    this.webs = webs;
  }

  public static Master atWeb(Role role, String nameService, String web) {
    return new Master(role, nameService, web, web, Collections.singletonList(web));
  }
}
