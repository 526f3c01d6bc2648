package dev.crossfade.it.secured;

import java.io.IOException;

/** Alice's delegation tokens, as text. */
public interface Delegations {
  String issueForHdfs() throws IOException;

  String issueForYarn() throws IOException;

  /** Calls the token's daemon with nothing else to show, then has its renewer renew it. */
  void useAndRenew(String token) throws IOException;
}
