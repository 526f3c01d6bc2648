package dev.crossfade.patch.interop.plugins;

import org.apache.hadoop.yarn.security.ConfiguredYarnAuthorizer;
import org.apache.hadoop.yarn.security.YarnAuthorizationProvider;

/** Keeps the ACLs of the allocation file, which the scheduler sets and each queue checks. */
public final class FairSchedulerAcls {
  public static final YarnAuthorizationProvider AUTHORIZER = new ConfiguredYarnAuthorizer();

  private FairSchedulerAcls() {}
}
