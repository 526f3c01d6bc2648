package dev.crossfade.agent;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What one patch alone makes of the classes on a class path. None of them is loaded. */
public final class PatchPreview {
  private final String id;
  private final ClassFiles files;
  private final Survey survey;
  private final Set<String> types = new TreeSet<>();

  private PatchPreview(Patch patch, ClassLoader loader) {
    id = patch.id();
    files = new ClassFiles(loader);
    Set<String> others = Patches.ALL.stream().map(Patch::id).collect(toSet());
    others.remove(id);
    survey = new Survey(loader, Host.CLIENT, others);
    patch.changes().stream().map(change -> change.type).filter(survey::changes).forEach(types::add);
  }

  /** One for each patch. They serve while the caller holds the loader. */
  public static List<PatchPreview> allOn(ClassLoader loader) {
    return Patches.ALL.stream().map(patch -> new PatchPreview(patch, loader)).collect(toList());
  }

  public String id() {
    return id;
  }

  /** The internal names of the classes that it changes there. */
  public Set<String> types() {
    return Collections.unmodifiableSet(types);
  }

  public boolean appliesIn(Host host) {
    return survey.hostsOf(id).contains(host);
  }

  /** One of its {@link #types}, without any change that does not fit. */
  public byte[] weave(String type) {
    return survey.weave(type, files.read(type));
  }
}
