package dev.crossfade.cli.diff;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.crossfade.cli.conf.Effective;
import dev.crossfade.cli.conf.Secrets;
import dev.crossfade.cli.conf.Setting;
import dev.crossfade.cli.conf.Values;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One key that is not the same on both sides. It holds no secret. */
final class Difference {
  /** The kinds, in the order in which they are printed. */
  enum Kind {
    CHANGED("Different values"),
    DEFAULT("Defaults that change"),
    RENAMED("Renamed keys, whose old names still work"),
    ONLY_A_READS("Set, and read by A but not by B"),
    ONLY_B_READS("Set, and read by B but not by A"),
    ONE_DEFAULT("Defaults that only one side has");

    final String heading;

    Kind(String heading) {
      this.heading = heading;
    }

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  final Kind kind;
  final Value a;
  final Value b;

  Difference(Kind kind, Value a, Value b) {
    this.kind = kind;
    this.a = a;
    this.b = b;
  }

  /** A key as one side has it. */
  static final class Value {
    final String key;
    final @Nullable String value;
    final @Nullable String source;
    final boolean isFinal;

    Value(String key, Effective conf, Secrets secrets) {
      Optional<Setting> setting = conf.find(key);
      this.key = key;
      this.value = setting.map(found -> Values.tidy(secrets.show(key, found.value()))).orElse(null);
      this.source = setting.map(Setting::source).orElse(null);
      this.isFinal = setting.filter(Setting::isFinal).isPresent();
    }

    @Override
    public String toString() {
      return value == null
          ? "(not set)"
          : String.format("%s  [%s%s]", value, source, isFinal ? ", final" : "");
    }
  }
}
