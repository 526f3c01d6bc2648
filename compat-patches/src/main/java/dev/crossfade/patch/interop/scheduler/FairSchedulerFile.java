package dev.crossfade.patch.interop.scheduler;

import static dev.crossfade.patch.interop.scheduler.CommitWarnings.warn;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.crossfade.selector.Streams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.AllocationConfigurationException;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairSchedulerConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.policies.FifoPolicy;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;

/** Turns an allocation file for Hadoop 2, in memory, into one that means the same to Hadoop 3. */
final class FairSchedulerFile {
  private static final String QUEUE = "queue|pool";
  private static final String POLICY = "scheduling(Policy|Mode)";
  private static final String DEFAULT_POLICY = "defaultQueueScheduling(Policy|Mode)";
  private static final String RESOURCES = "(min|max|maxChild)Resources|queueMaxResourcesDefault";

  /** The URI of the file that is being loaded, or null if Hadoop 3's own rules apply. */
  static @Nullable String location;

  private FairSchedulerFile() {}

  /** Stands in for the loader's call of its parser. */
  static Document parse(DocumentBuilder parser, InputStream in)
      throws IOException, SAXException, ParserConfigurationException {
    String uri = location;
    if (uri == null) {
      return parser.parse(in);
    }
    Document file = read(parser, in, uri);
    Element allocations = file.getDocumentElement();
    String policy = "fair";
    for (Element setting : Elements.childrenOf(allocations, DEFAULT_POLICY)) {
      policy = setting.getTextContent().trim();
      if (policy.equalsIgnoreCase("fifo")) {
        warn("Hadoop 3 will refuse fifo as the default scheduling policy");
        // Hadoop 3 checks only for the short name.
        setting.setTextContent(FifoPolicy.class.getName());
      }
    }
    rewriteResources(allocations);
    for (Element queue : queuesIn(allocations)) {
      boolean isRoot = queue.getAttribute("name").equalsIgnoreCase("root");
      rewriteQueue(queue, isRoot ? "" : "root.", isRoot ? "" : policy, policy);
    }
    return file;
  }

  /** Sites share parts of the file through entities, which Hadoop 3's parser forbids. */
  private static Document read(DocumentBuilder parser, InputStream in, String uri)
      throws IOException, SAXException, ParserConfigurationException {
    byte[] content;
    try {
      content = Streams.readUpTo(in, Integer.MAX_VALUE);
    } finally {
      in.close();
    }
    if (!new String(content, ISO_8859_1).contains("<!DOCTYPE")) {
      return parser.parse(new ByteArrayInputStream(content));
    }
    DocumentBuilderFactory asInHadoop2 = DocumentBuilderFactory.newInstance();
    asInHadoop2.setIgnoringComments(true);
    Document file = asInHadoop2.newDocumentBuilder().parse(new ByteArrayInputStream(content), uri);
    if (file.getDoctype() != null) {
      warn("Hadoop 3 will refuse the DOCTYPE of the allocation file");
    }
    return file;
  }

  /** No application could name a queue without a name. */
  private static List<Element> queuesIn(Element parent) {
    for (Element queue : Elements.childrenOf(parent, QUEUE)) {
      if (queue.getAttribute("name").trim().isEmpty()) {
        warn("Hadoop 3 will refuse a queue without a name");
        parent.removeChild(queue);
        parent.setAttribute("type", "parent");
      }
    }
    return Elements.childrenOf(parent, QUEUE);
  }

  private static void rewriteQueue(
      Element queue, String prefix, String parentPolicy, String defaultPolicy) {
    String path = prefix + queue.getAttribute("name");
    List<Element> children = queuesIn(queue);
    boolean isParent = !children.isEmpty() || queue.getAttribute("type").equals("parent");
    if (isParent) {
      for (Element setting : Elements.childrenOf(queue, "maxAMShare|reservation")) {
        warn("Hadoop 3 will refuse " + setting.getTagName() + " in the parent queue " + path);
        queue.removeChild(setting);
        if (setting.getTagName().equals("reservation") && !prefix.isEmpty()) {
          // Hadoop 3 accepts it in a second element for the same queue.
          Node again = queue.getParentNode().appendChild(queue.cloneNode(false));
          ((Element) again).removeAttribute("type");
          again.appendChild(setting);
        }
      }
    }
    rewriteResources(queue);
    String policy = defaultPolicy;
    for (Element setting : Elements.childrenOf(queue, POLICY)) {
      policy = setting.getTextContent().trim();
    }
    warnOfPolicy(path, policy, parentPolicy, isParent || prefix.isEmpty(), defaultPolicy);
    for (Element child : children) {
      rewriteQueue(child, path + ".", policy, defaultPolicy);
    }
  }

  private static void warnOfPolicy(
      String path, String policy, String parentPolicy, boolean isParent, String defaultPolicy) {
    if (policy.equalsIgnoreCase("drf") && parentPolicy.equalsIgnoreCase("fair")) {
      warn("Hadoop 3 will leave out the queue " + path + ", as it has drf below a fair parent");
    }
    if (isParent && policy.equalsIgnoreCase("fifo") && !defaultPolicy.equalsIgnoreCase("fifo")) {
      warn("Hadoop 3 will not apply the file to " + path + ", as it is a parent with fifo");
    }
    if (isParent && policy.equalsIgnoreCase("fair") && defaultPolicy.equalsIgnoreCase("drf")) {
      warn("Hadoop 3 will create no queue with the default drf below the fair parent " + path);
    }
  }

  /** Hadoop 2 searched the text for each amount, and passed over the rest. */
  private static void rewriteResources(Element parent) {
    for (Element setting : Elements.childrenOf(parent, RESOURCES)) {
      String text = setting.getTextContent().trim();
      String amounts = amountsIn(text.toLowerCase(Locale.ROOT));
      try {
        FairSchedulerConfiguration.parseResourceConfigValue(text);
      } catch (AllocationConfigurationException refusal) {
        if (amounts != null) {
          CommitWarnings.refused(setting.getTagName() + " '" + text + "'", refusal);
          setting.setTextContent(amounts);
        }
      }
    }
  }

  private static @Nullable String amountsIn(String text) {
    if (!text.contains("%")) {
      return both(find(text, "\\s*mb"), find(text, "\\s*vcores"));
    }
    return text.split(",", -1).length == 1
        ? find(text, "\\s*%")
        : both(find(text, "\\s*%\\s*memory"), find(text, "\\s*%\\s*cpu"));
  }

  private static @Nullable String find(String text, String unit) {
    Matcher amount = Pattern.compile("\\d+(\\.\\d*)?" + unit).matcher(text);
    return amount.find() ? amount.group() : null;
  }

  private static @Nullable String both(@Nullable String memory, @Nullable String cores) {
    return memory == null || cores == null ? null : memory + ", " + cores;
  }
}
