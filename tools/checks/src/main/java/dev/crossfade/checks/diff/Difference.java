package dev.crossfade.checks.diff;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.crossfade.checks.conf.Secrets;
import dev.crossfade.cluster.conf.Setting;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One key that is not the same on both sides. It holds no secret. */
public final class Difference {
  /** The kinds, in the order in which they are printed. */
  public enum Kind {
    CHANGED("Different values"),
    READ_DIFFERENTLY("The same text, which A and B read differently"),
    DEFAULT("Defaults that change"),
    RENAMED("Renamed keys, whose old names still work"),
    ONLY_A_READS("Set, and read by A but not by B"),
    ONLY_B_READS("Set, and read by B but not by A"),
    ONE_DEFAULT("Defaults that only one side has");

    public final String heading;

    Kind(String heading) {
      this.heading = heading;
    }

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  public final Kind kind;
  public final Value a;
  public final Value b;

  Difference(Kind kind, Value a, Value b) {
    this.kind = kind;
    this.a = a;
    this.b = b;
  }

  /** A key as one side has it. */
  public static final class Value {
    public final String key;
    public final @Nullable String value;
    public final @Nullable String source;
    public final boolean isFinal;

    /** What this side makes of a text that both have. */
    @JsonInclude(Include.NON_NULL)
    public final @Nullable String reading;

    Value(String key, Side side, Kind kind, Secrets secrets) {
      Optional<Setting> setting = side.conf.find(key);
      this.key = key;
      this.value = setting.map(found -> secrets.show(key, found.value())).orElse(null);
      this.source = setting.map(Setting::source).orElse(null);
      this.isFinal = setting.filter(Setting::isFinal).isPresent();
      this.reading =
          setting
              // Split into a list, a secret would no longer be recognized.
              .filter(found -> kind == Kind.READ_DIFFERENTLY && found.value().equals(value))
              .map(found -> side.read(key, found).explain())
              .orElse(null);
    }

    @Override
    public String toString() {
      if (value == null) {
        return "(not set)";
      }
      return String.format(
          "%s  [%s%s]%s",
          value.isEmpty() || !value.equals(value.trim()) ? '"' + value + '"' : value,
          source,
          isFinal ? ", final" : "",
          reading == null ? "" : "  " + reading);
    }
  }
}
