package dev.crossfade.patch.extras.start;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.Restored;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * Each new Configuration parses Hadoop's four files of defaults again, seven times before a task's
 * first record. A file in a jar is now parsed once. Its properties then take Hadoop's own path
 * again, as keys may have been deprecated since.
 */
final class DefaultFilesPatch extends Patch {
  DefaultFilesPatch() {
    super(
        Declaration.extra("default-files").since(ReleaseLine.V3_3),
        new Change("conf.Configuration$Parser", "parse()", ParseOnce.class)
            .in(ProcessType.CONTAINER)
            .when("conf.Configuration", "Configuration$Parser"));
  }

  static final class ParseOnce {
    /** By URL. Each property is its name, value, finality and tags. */
    private static @Nullable Map<String, List<@Nullable Object[]>> files;

    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This Object parser,
        @Advice.FieldValue("reader") XMLStreamReader reader,
        @Advice.FieldValue("confSource") List<String> sources,
        @Advice.FieldValue("confInclude") @Nullable String include,
        @Advice.FieldValue("fallbackEntered") boolean fallback,
        @Advice.FieldValue(value = "confName", readOnly = false) @Nullable String name,
        @Advice.FieldValue(value = "confValue", readOnly = false) @Nullable String value,
        @Advice.FieldValue(value = "confFinal", readOnly = false) boolean isFinal,
        @Advice.FieldValue(value = "confTag", readOnly = false) @Nullable String tags)
        throws XMLStreamException {
      String url = reader.getLocation().getSystemId();
      if (url == null || !isDefaultsInAJar(url)) {
        return false;
      }
      List<@Nullable Object[]> properties = recall(url);
      if (properties != null) {
        for (@Nullable Object[] property : properties) {
          name = (String) property[0];
          value = (String) property[1];
          isFinal = Boolean.TRUE.equals(property[2]);
          tags = (String) property[3];
          handleEndProperty(parser);
        }
        return true;
      }
      properties = new ArrayList<>();
      boolean isPlain = true;
      while (reader.hasNext()) {
        parseNext(parser);
        if (reader.isEndElement() && reader.getLocalName().equals("property")) {
          properties.add(new Object[] {name, value, isFinal, tags});
          isPlain &= sources.isEmpty() && !fallback;
        }
      }
      if (isPlain && include == null) {
        remember(url, properties);
      }
      return true;
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("results") List<?> results,
        @Advice.Return(readOnly = false) List<?> items) {
      items = results;
    }

    static boolean isDefaultsInAJar(String url) {
      return url.startsWith("jar:file:")
          && (url.endsWith("!/core-default.xml")
              || url.endsWith("!/hdfs-default.xml")
              || url.endsWith("!/yarn-default.xml")
              || url.endsWith("!/mapred-default.xml"));
    }

    static synchronized @Nullable List<@Nullable Object[]> recall(String url) {
      return files == null ? null : files.get(url);
    }

    static synchronized void remember(String url, List<@Nullable Object[]> properties) {
      if (files == null) {
        files = new HashMap<>();
      }
      files.put(url, properties);
    }

    @Restored.Own
    static native void parseNext(Object parser);

    @Restored.Own
    static native void handleEndProperty(Object parser);
  }
}
