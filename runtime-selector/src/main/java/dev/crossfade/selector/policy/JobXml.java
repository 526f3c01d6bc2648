package dev.crossfade.selector.policy;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * What a MapReduce job's {@code job.xml} tells about its client and its request.
 *
 * <p>The file is the job's, so it never goes to Hadoop's parser, which would follow its XIncludes
 * and entities as the NodeManager.
 */
public final class JobXml {
  public static final long MAX_BYTES = 64L << 20;

  private static final int MAX_TEXT = 1024;
  private static final int MAX_KEPT_TEXT = 1 << 20;
  private static final int MAX_DEPTH = 16;

  private static final String KEY_SINCE_2_8 = "mapreduce.task.exit.timeout";

  private static final List<String> REQUESTS =
      Arrays.asList(Names.JOB_RUNTIME, Names.JOB_CLIENT, Names.JOB_OLD_LIBRARIES);

  /** A client writes out all its defaults. These are in one line's mapred-default.xml only. */
  private static final Map<String, Integer> LINE_OF_KEY = new HashMap<>();

  static {
    LINE_OF_KEY.put("mapreduce.cluster.temp.dir", 2);
    LINE_OF_KEY.put("mapreduce.jobtracker.staging.root.dir", 2);
    LINE_OF_KEY.put("mapreduce.jobtracker.system.dir", 2);
    LINE_OF_KEY.put("mapreduce.local.clientfactory.class.name", 2);
    LINE_OF_KEY.put("mapreduce.outputcommitter.factory.scheme.s3a", 3);
    LINE_OF_KEY.put("mapreduce.task.stuck.timeout-ms", 3);
    LINE_OF_KEY.put("yarn.app.mapreduce.am.staging-dir.erasurecoding.enabled", 3);
  }

  private final Set<Integer> linesOfDefaults = new HashSet<>();
  private final Set<Integer> linesOfAnySource = new HashSet<>();
  private final Map<String, String> values = new HashMap<>();
  private final Set<String> kept;
  private boolean hasDefaultsOf28;

  private JobXml(Set<String> kept) {
    this.kept = kept;
  }

  /**
   * Reads the file in one pass.
   *
   * @param length the file's size, which is checked before anything is read
   */
  public static JobXml read(InputStream in, long length) throws IOException {
    return read(in, length, Collections.emptySet());
  }

  /** The same, and keeps the values of some more properties, each up to 1 MiB long. */
  public static JobXml read(InputStream in, long length, Set<String> kept) throws IOException {
    if (length > MAX_BYTES) {
      throw new CrossfadeException(
          "job.xml has " + length + " bytes, more than the limit of 64 MiB");
    }
    XMLInputFactory factory = XMLInputFactory.newFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    JobXml job = new JobXml(kept);
    try {
      job.readProperties(factory.createXMLStreamReader(in));
    } catch (XMLStreamException e) {
      Throwable cause = e.getNestedException();
      if (cause instanceof IOException && !(cause instanceof CharConversionException)) {
        throw (IOException) cause;
      }
      throw new CrossfadeException(
          "job.xml is not well-formed XML: " + Printable.quote(String.valueOf(e.getMessage())), e);
    }
    return job;
  }

  /** Whether a job's client is told by this property, so that nothing else may add it to a job. */
  public static boolean showsClient(String property) {
    return LINE_OF_KEY.containsKey(property);
  }

  private void readProperties(XMLStreamReader xml) throws XMLStreamException {
    Map<String, String> fields = new HashMap<>();
    StringBuilder text = new StringBuilder();
    int maxText = kept.isEmpty() ? MAX_TEXT : MAX_KEPT_TEXT + 1;
    int depth = 0;
    while (xml.hasNext()) {
      int event = xml.next();
      if (event == XMLStreamConstants.DTD || depth > MAX_DEPTH) {
        throw new CrossfadeException(
            "job.xml has a DOCTYPE or deep nesting, which no Hadoop client writes");
      } else if (event == XMLStreamConstants.START_ELEMENT) {
        depth++;
        text.setLength(0);
      } else if (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA) {
        String piece = xml.getText();
        text.append(piece, 0, Math.min(piece.length(), maxText - text.length()));
      } else if (event == XMLStreamConstants.END_ELEMENT) {
        depth--;
        endElement(xml.getLocalName(), text.toString().trim(), fields);
      }
    }
  }

  private void endElement(String element, String text, Map<String, String> fields) {
    if (element.equals("name") || element.equals("value") || element.equals("source")) {
      fields.put(element, text);
    } else if (element.equals("property")) {
      String name = fields.getOrDefault("name", "");
      if (REQUESTS.contains(name) || kept.contains(name)) {
        keep(name, fields.getOrDefault("value", ""));
      }
      boolean isDefault = fields.getOrDefault("source", "").equals("mapred-default.xml");
      hasDefaultsOf28 |= isDefault && name.equals(KEY_SINCE_2_8);
      Integer line = LINE_OF_KEY.get(name);
      if (line != null) {
        linesOfAnySource.add(line);
        if (isDefault) {
          linesOfDefaults.add(line);
        }
      }
      fields.clear();
    }
  }

  private void keep(String name, String value) {
    if (value.length() > MAX_KEPT_TEXT) {
      throw new CrossfadeException("job.xml has more than the limit of 1 MiB in " + name);
    }
    values.put(name, value);
  }

  /**
   * The client's major version, where the file shows it. A job that another job submits inherits
   * that one's keys, so keys whose last source is the client's own defaults count first.
   */
  public Optional<Integer> clientLine() {
    Set<Integer> lines = linesOfDefaults.isEmpty() ? linesOfAnySource : linesOfDefaults;
    return lines.size() == 1 ? Optional.of(lines.iterator().next()) : Optional.empty();
  }

  /** The value of {@code crossfade.job.runtime}. */
  public Optional<String> request() {
    return valueOf(Names.JOB_RUNTIME);
  }

  /** The value of {@code crossfade.job.client}, or what it would be for this file's client. */
  public Optional<String> hadoop2Client() {
    Optional<String> stated = valueOf(Names.JOB_CLIENT);
    return stated.isPresent() || !clientLine().equals(Optional.of(2))
        ? stated
        : Optional.of(hasDefaultsOf28 ? Names.HADOOP_2_10_CLIENT : Names.HADOOP_2_CLIENT);
  }

  /** The value of {@code crossfade.job.old-libraries}. */
  public Optional<String> oldLibraries() {
    return valueOf(Names.JOB_OLD_LIBRARIES);
  }

  /** Whether a kept property is true, as Hadoop reads it. */
  public boolean isTrue(String property) {
    return valueOf(property).map(Boolean::parseBoolean).orElse(false);
  }

  /** The value of a kept property, unless it is empty. */
  public Optional<String> valueOf(String property) {
    return Optional.ofNullable(values.get(property)).filter(value -> !value.isEmpty());
  }
}
