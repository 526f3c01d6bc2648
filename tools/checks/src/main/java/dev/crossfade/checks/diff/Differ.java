package dev.crossfade.checks.diff;

import dev.crossfade.checks.conf.Secrets;
import dev.crossfade.checks.diff.Difference.Kind;
import dev.crossfade.cluster.conf.Setting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/** Finds the differences between two sides. */
final class Differ {
  private final Side a;
  private final Side b;
  private final Secrets secrets;
  private final Set<String> keys = new TreeSet<>();
  final List<Difference> differences = new ArrayList<>();

  /** The secrets that a daemon would not tell, and that may therefore differ. */
  final List<String> hidden = new ArrayList<>();

  Differ(Side a, Side b) {
    this.a = a;
    this.b = b;
    this.secrets = new Secrets(a.conf, b.conf);
    keys.addAll(a.conf.all().keySet());
    keys.addAll(b.conf.all().keySet());
    if (a.release != b.release) {
      followRenames(a, b, this::compareRenamed);
      followRenames(b, a, (key, name) -> compareRenamed(name, key));
    }
    keys.forEach(this::compare);
    differences.sort(
        Comparator.comparing((Difference difference) -> difference.kind)
            .thenComparing(difference -> difference.a.key));
  }

  /** Pairs each key that only the newer side deprecates with its successor. */
  private void followRenames(Side older, Side newer, BiConsumer<String, String> comparison) {
    newer
        .release
        .renames()
        .forEach(
            (key, names) -> {
              if (older.release.renames().containsKey(key)) {
                return;
              }
              keys.remove(key);
              for (String name : names) {
                boolean onlyName = older.mayRead(key) && !older.mayRead(name);
                if (onlyName || older.conf.isSet(key)) {
                  comparison.accept(key, name);
                }
                if (onlyName || !older.conf.find(name).isPresent()) {
                  keys.remove(name);
                }
              }
            });
  }

  private void compareRenamed(String keyOfA, String keyOfB) {
    Optional<Kind> kind = kindOf(keyOfA, keyOfB);
    if (kind.isPresent() || a.conf.isSet(keyOfA) || b.conf.isSet(keyOfB)) {
      add(kind.orElse(Kind.RENAMED), keyOfA, keyOfB);
    }
  }

  private void compare(String key) {
    if (isOnlyReadBy(a, b, key)) {
      add(Kind.ONLY_A_READS, key, key);
    } else if (isOnlyReadBy(b, a, key)) {
      add(Kind.ONLY_B_READS, key, key);
    } else {
      kindOf(key, key).ifPresent(kind -> add(kind, key, key));
    }
  }

  private static boolean isOnlyReadBy(Side reader, Side other, String key) {
    return reader.release != other.release
        && reader.runsRelease
        && other.runsRelease
        && reader.conf.isSet(key)
        && other.conf.isSet(key)
        && reader.release.uses().surelyReads(key)
        && !other.mayRead(key);
  }

  private Optional<Kind> kindOf(String keyOfA, String keyOfB) {
    Setting left = a.conf.all().get(keyOfA);
    Setting right = b.conf.all().get(keyOfB);
    if (left == null || right == null) {
      return Optional.ofNullable(left == null ? right : left)
          .filter(setting -> (left == null ? a : b).couldHave(setting))
          .map(setting -> setting.isDefault() ? Kind.ONE_DEFAULT : Kind.CHANGED);
    }
    boolean defaults = left.isDefault() && right.isDefault();
    if (left.value().equals(Secrets.HIDDEN) || right.value().equals(Secrets.HIDDEN)) {
      if (!defaults) {
        hidden.add(keyOfA);
      }
      return Optional.empty();
    }
    Kind changed = defaults ? Kind.DEFAULT : Kind.CHANGED;
    if (left.isFinal() != right.isFinal()) {
      return Optional.of(changed);
    }
    if (a.read(keyOfA, left).isSameAs(b.read(keyOfB, right))) {
      return Optional.empty();
    }
    return Optional.of(left.value().equals(right.value()) ? Kind.READ_DIFFERENTLY : changed);
  }

  private void add(Kind kind, String keyOfA, String keyOfB) {
    differences.add(
        new Difference(
            kind,
            new Difference.Value(keyOfA, a, kind, secrets),
            new Difference.Value(keyOfB, b, kind, secrets)));
  }
}
