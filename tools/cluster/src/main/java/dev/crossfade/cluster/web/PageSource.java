package dev.crossfade.cluster.web;
import java.net.URLConnection;
import java.net.URI;
import java.io.IOException;

/** A way to connect to daemons' web servers. */
interface PageSource {
  /** Throws unless the server answers with the page. */
  URLConnection request(URI page) throws IOException;
}
