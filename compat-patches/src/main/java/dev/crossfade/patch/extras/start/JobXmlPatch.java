package dev.crossfade.patch.extras.start;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.Restored;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Enumeration;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Each task writes its job.xml through a DOM and XSLT, which it starts for that alone. Settings in
 * plain ASCII are now written directly, as the same bytes. Any others take Hadoop's way.
 */
final class JobXmlPatch extends Patch {
  private static final String CONFIGURATION = "conf.Configuration";

  JobXmlPatch() {
    super(
        Declaration.extra("job-xml").since(ReleaseLine.V3_3),
        new Change(CONFIGURATION, "writeXml(OutputStream)", WriteDirectly.class)
            .in(ProcessType.CONTAINER)
            .when(CONFIGURATION + "$Parser"));
  }

  static final class WriteDirectly {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This Configuration conf,
        @Advice.FieldValue("properties") Properties properties,
        @Advice.FieldValue("finalParameters") Set<String> finals,
        @Advice.FieldValue("updatingResource") @Nullable Map<String, String[]> sources,
        @Advice.Argument(0) OutputStream out)
        throws IOException {
      // A subclass may have its own way to write.
      if (!conf.getClass().getName().equals("org.apache.hadoop.mapred.JobConf")) {
        return false;
      }
      String xml;
      synchronized (conf) {
        handleDeprecation(conf);
        xml = xmlOf(properties, finals, sources);
      }
      if (xml != null) {
        out.write(xml.getBytes(StandardCharsets.US_ASCII));
        out.flush();
      }
      return xml != null;
    }

    static @Nullable String xmlOf(
        Properties properties, Set<String> finals, @Nullable Map<String, String[]> sources) {
      StringBuilder xml =
          new StringBuilder(
              "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"no\"?><configuration>\n");
      for (Enumeration<Object> keys = properties.keys(); keys.hasMoreElements(); ) {
        String name = (String) keys.nextElement();
        String value = properties.getProperty(name);
        String[] origins = sources == null ? null : sources.get(name);
        xml.append("<property>");
        boolean isPlain =
            !name.isEmpty()
                && append(xml, "name", name)
                && append(xml, "value", value)
                && append(xml, "final", String.valueOf(finals.contains(name)));
        for (int i = 0; origins != null && i < origins.length; i++) {
          isPlain &= append(xml, "source", origins[i]);
        }
        if (!isPlain) {
          return null;
        }
        xml.append("</property>\n");
      }
      return xml.append("</configuration>").toString();
    }

    /** False if the text is not plain. */
    static boolean append(StringBuilder xml, String element, @Nullable String text) {
      if (text == null) {
        return false;
      }
      xml.append('<').append(element);
      if (text.isEmpty()) {
        xml.append("/>");
        return true;
      }
      for (int i = 0; i < text.length(); i++) {
        char c = text.charAt(i);
        if (c > '~' || (c < ' ' && c != '\n' && c != '\t')) {
          return false;
        }
      }
      xml.append('>').append(text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"));
      xml.append("</").append(element).append('>');
      return true;
    }

    @Restored.Own
    static native void handleDeprecation(Configuration conf);
  }
}
