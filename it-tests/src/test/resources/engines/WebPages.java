package engines;

import java.io.InputStream;
import java.net.URL;
import java.util.Scanner;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.webapp.Controller;
import org.apache.hadoop.yarn.webapp.WebApp;
import org.apache.hadoop.yarn.webapp.WebApps;

/** Starts and stops a web server as an ApplicationMaster does, and prints its page. */
public class WebPages extends WebApp {
  /** A server that failed leaves a thread behind. */
  public static void main(String[] arguments) {
    try {
      System.out.println(serve());
      System.exit(0);
    } catch (Exception | LinkageError e) {
      e.printStackTrace();
      System.exit(1);
    }
  }

  private static String serve() throws Exception {
    WebApp pages =
        WebApps.$for("test").at("127.0.0.1:0").with(new Configuration()).start(new WebPages());
    String page = "no pages";
    if (pages.getListenerAddress() != null) {
      URL address = new URL("http://127.0.0.1:" + pages.port() + "/test/page");
      try (InputStream in = address.openStream()) {
        page = new Scanner(in).nextLine();
      }
    }
    pages.stop();
    return page;
  }

  @Override
  public void setup() {
    route("/page", Page.class);
  }

  public static class Page extends Controller {
    @Override
    public void index() {
      renderText("a page");
    }
  }
}
