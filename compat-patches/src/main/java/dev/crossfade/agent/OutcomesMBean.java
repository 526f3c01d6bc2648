package dev.crossfade.agent;

/** The JMX bean {@code Crossfade:name=Patches}: patch ids by their outcome in this JVM. */
public interface OutcomesMBean {
  String[] getApplied();

  String[] getNotNeeded();

  String[] getOff();

  String[] getFailed();
}
