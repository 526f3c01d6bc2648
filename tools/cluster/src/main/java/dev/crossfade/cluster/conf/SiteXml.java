package dev.crossfade.cluster.conf;

import java.util.Map;

/** Writes properties as a site file has them. */
public final class SiteXml {
  private SiteXml() {}

  /** One {@code property} element for each. */
  public static String of(Map<String, String> properties) {
    StringBuilder xml = new StringBuilder();
    properties.forEach(
        (key, value) ->
            xml.append(
                String.format(
                    "<property>%n  <name>%s</name>%n  <value>%s</value>%n</property>%n",
                    escape(key), escape(value))));
    return xml.toString();
  }

  public static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
