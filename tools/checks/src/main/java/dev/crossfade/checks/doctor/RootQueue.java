package dev.crossfade.checks.doctor;

import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.conf.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** Who administers the root queue, and so may view every application. By default everybody does. */
final class RootQueue {
  private static final String EVERYBODY = "*";
  private static final String CAPACITY_FILE = "capacity-scheduler.xml";
  private static final String CAPACITY_KEY = "yarn.scheduler.capacity.root.acl_administer_queue";
  private static final String FAIR_ELEMENT =
      "/allocations/*[self::queue or self::pool][@name='root']/aclAdministerApps";

  private RootQueue() {}

  /**
   * The ACL, from this host's copy of the scheduler's file, as no ResourceManager publishes it.
   * Empty if the file is not here, or is not what decides.
   */
  static Optional<String> administrators(EffectiveSettings manager, ConfDirectory directory)
      throws IOException {
    String scheduler = manager.text("yarn.resourcemanager.scheduler.class");
    if (!manager.text("yarn.authorization-provider").matches("|.*\\.ConfiguredYarnAuthorizer")) {
      return Optional.empty();
    }
    if (scheduler.isEmpty() || scheduler.endsWith(".CapacityScheduler")) {
      return ofCapacityScheduler(manager, directory);
    }
    if (scheduler.endsWith(".FairScheduler")) {
      String file = manager.text("yarn.scheduler.fair.allocation.file");
      return ofFairScheduler(
          directory.path().resolve(file.isEmpty() ? "fair-scheduler.xml" : file));
    }
    return Optional.of(EVERYBODY).filter(all -> scheduler.endsWith(".FifoScheduler"));
  }

  private static Optional<String> ofCapacityScheduler(
      EffectiveSettings manager, ConfDirectory directory) throws IOException {
    if (!manager.text("yarn.scheduler.configuration.store.class").matches("|file")
        || !directory.otherFiles().contains(CAPACITY_FILE)) {
      return Optional.empty();
    }
    String inYarnSite = manager.find(CAPACITY_KEY).map(Setting::value).orElse(EVERYBODY);
    return Optional.of(directory.only(CAPACITY_FILE).get(CAPACITY_KEY, inYarnSite));
  }

  private static Optional<String> ofFairScheduler(Path file) throws IOException {
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      return Optional.empty();
    }
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      DocumentBuilder parser = factory.newDocumentBuilder();
      // The parser's own handler would print the complaint.
      parser.setErrorHandler(new DefaultHandler());
      Node acl =
          (Node)
              XPathFactory.newInstance()
                  .newXPath()
                  .evaluate(FAIR_ELEMENT, parser.parse(file.toFile()), XPathConstants.NODE);
      return Optional.of(acl == null ? EVERYBODY : acl.getTextContent());
    } catch (SAXException | ParserConfigurationException | XPathExpressionException unreadable) {
      return Optional.empty();
    }
  }
}
