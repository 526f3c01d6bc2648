package dev.crossfade.patch.interop.scheduler;

import java.util.ArrayList;
import java.util.List;
import org.w3c.dom.Element;
import org.w3c.dom.Node;

/** Walks an allocation file. */
final class Elements {
  private Elements() {}

  /** The children whose tags match the regular expression. */
  static List<Element> childrenOf(Element parent, String tags) {
    List<Element> children = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNextSibling()) {
      if (child instanceof Element && child.getNodeName().matches(tags)) {
        children.add((Element) child);
      }
    }
    return children;
  }
}
