package dev.crossfade.patch.interop.hive;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;

/** The Fair Scheduler's {@code fair-scheduler.xml}. */
final class AllocationFile {
  private AllocationFile() {}

  /** Its top element, or null if the class path has no such file. */
  static @Nullable Element read(Configuration conf) throws IOException {
    String name = conf.getTrimmed("yarn.scheduler.fair.allocation.file", "fair-scheduler.xml");
    try (InputStream in = open(name, conf)) {
      DocumentBuilderFactory parsers = DocumentBuilderFactory.newInstance();
      // Hadoop 3's ResourceManager refuses entities, too.
      parsers.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      return in == null ? null : parsers.newDocumentBuilder().parse(in).getDocumentElement();
    } catch (ParserConfigurationException | SAXException e) {
      throw new IOException("Cannot read the queues in " + name + ": " + e.getMessage(), e);
    }
  }

  private static @Nullable InputStream open(String name, Configuration conf) throws IOException {
    Path file = new Path(name);
    if (!file.isAbsolute()) {
      return conf.getClassLoader().getResourceAsStream(name);
    }
    FileSystem files =
        file.toUri().getScheme() == null ? FileSystem.getLocal(conf) : file.getFileSystem(conf);
    return files.open(file);
  }

  /** The whole name of each declared queue, and whether it is a leaf. */
  static Map<String, Boolean> queuesIn(@Nullable Element allocations) {
    Map<String, Boolean> isLeaf = new HashMap<>();
    for (Element queue : children(allocations, "queue|pool")) {
      addQueue(queue.getAttribute("name").equalsIgnoreCase("root") ? "" : "root.", queue, isLeaf);
    }
    return isLeaf;
  }

  private static void addQueue(String prefix, Element queue, Map<String, Boolean> isLeaf) {
    String name = prefix + queue.getAttribute("name").trim();
    isLeaf.put(
        name,
        children(queue, "queue|pool|reservation").isEmpty()
            && !queue.getAttribute("type").equals("parent"));
    for (Element child : children(queue, "queue|pool")) {
      addQueue(name + ".", child, isLeaf);
    }
  }

  static List<Element> children(@Nullable Element parent, String tags) {
    List<Element> children = new ArrayList<>();
    Node node = parent == null ? null : parent.getFirstChild();
    for (; node != null; node = node.getNextSibling()) {
      if (node instanceof Element && node.getNodeName().matches(tags)) {
        children.add((Element) node);
      }
    }
    return children;
  }
}
