package dev.crossfade.it.secured;

import java.io.IOException;
import java.util.List;

/** Puts bad input to a DataNode of the sandbox, which goes by its port and holds the file. */
public interface Guards {
  /** What a client presents. */
  enum Ticket {
    GENUINE,
    /** With a later expiry, and signed with the NameNode's key. It proves the two below. */
    RESIGNED,
    /** Likewise, with an expiry in the past. */
    EXPIRED,
    /** With a later expiry, and the old signature. */
    FORGED,
    /** Signed, and holding the protection {@code auth} as a 2.10 NameNode would put it. */
    GRANTING_AUTH,
    /** The same bytes, with the old signature. */
    FORGED_GRANT
  }

  /** After a genuine handshake, returns the status with which the DataNode answers a read. */
  String read(String file, int dataNode, Ticket ticket) throws IOException;

  /** Likewise for a copy of the block, with a token that only allows reading. */
  String copy(String file, int dataNode) throws IOException;

  /**
   * Shakes hands, and returns the protection agreed. The client takes the weakest on offer.
   *
   * @param request what it names as its token's protection; empty for nothing
   */
  String negotiate(String file, int dataNode, Ticket ticket, String request) throws IOException;

  /** The storages that the NameNode's token names. */
  List<String> storagesInToken(String file) throws IOException;
}
