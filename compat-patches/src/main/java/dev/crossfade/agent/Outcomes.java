package dev.crossfade.agent;

import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.management.JMException;
import javax.management.ObjectName;

/** The outcomes over all class loaders of a JVM. */
final class Outcomes implements OutcomesMBean, Runnable {
  private final Map<String, Outcome> byPatch = new LinkedHashMap<>();
  private final AtomicBoolean published = new AtomicBoolean();

  /** Returns whether these tell anything new. A failure in any loader stays a failure. */
  synchronized boolean add(PatchResults results) {
    boolean changed = false;
    for (Map.Entry<String, Outcome> patch : results.outcomes().entrySet()) {
      Outcome before = byPatch.get(patch.getKey());
      Outcome now = patch.getValue();
      if (before == null
          || (now != before && before != Outcome.FAILED && now != Outcome.NOT_NEEDED)) {
        byPatch.put(patch.getKey(), now);
        changed = true;
      }
    }
    return changed;
  }

  /** On its own thread, as the caller is in the middle of loading JMX. */
  void publish() {
    if (!published.getAndSet(true)) {
      Thread thread = new Thread(this, "crossfade-jmx");
      thread.setDaemon(true);
      thread.start();
    }
  }

  @Override
  public void run() {
    try {
      ManagementFactory.getPlatformMBeanServer()
          .registerMBean(this, new ObjectName("Crossfade:name=Patches"));
    } catch (JMException e) {
      Agent.log("cannot show the patches over JMX: " + e);
    }
  }

  @Override
  public String[] getApplied() {
    return with(Outcome.APPLIED);
  }

  @Override
  public String[] getNotNeeded() {
    return with(Outcome.NOT_NEEDED);
  }

  @Override
  public String[] getOff() {
    return with(Outcome.OFF);
  }

  @Override
  public String[] getFailed() {
    return with(Outcome.FAILED);
  }

  private synchronized String[] with(Outcome outcome) {
    return byPatch.keySet().stream()
        .filter(id -> byPatch.get(id) == outcome)
        .toArray(String[]::new);
  }
}
