package dev.crossfade.patch.interop.hftp;

import java.io.IOException;
import java.io.Writer;
import javax.servlet.http.HttpServletResponse;
import org.apache.hadoop.http.HtmlQuoting;
import org.apache.hadoop.ipc.RemoteException;

/** An XML reply of HFTP, whose values are all attributes. */
final class HftpReply {
  private final Writer out;

  HftpReply(HttpServletResponse response) throws IOException {
    response.setContentType("application/xml; charset=UTF-8");
    out = response.getWriter();
    out.write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
  }

  /** The attributes are names and values in turn. */
  void open(String element, Object... attributes) throws IOException {
    out.write("<" + element);
    for (int i = 0; i < attributes.length; i += 2) {
      // XML has no way to write a control character.
      String value = String.valueOf(attributes[i + 1]).replaceAll("\\p{Cntrl}", "?");
      out.write(" " + attributes[i] + "=\"" + HtmlQuoting.quoteHtmlChars(value) + "\"");
    }
    out.write(">");
  }

  void close(String element) throws IOException {
    out.write("</" + element + ">\n");
  }

  void element(String element, Object... attributes) throws IOException {
    open(element, attributes);
    close(element);
  }

  /** The client throws it again. Hadoop 2 sent the first line, from after its first colon. */
  void failure(String path, IOException failure) throws IOException {
    String type =
        failure instanceof RemoteException
            ? ((RemoteException) failure).getClassName()
            : failure.getClass().getName();
    String line = String.valueOf(failure.getMessage()).split("\n", 2)[0];
    String message = line.substring(line.indexOf(':') + 1).trim();
    element("RemoteException", "path", path, "class", type, "message", message);
  }
}
