package dev.crossfade.cluster.web;

import java.io.IOException;
import java.net.URI;
import java.net.URLConnection;

/** A way to connect to daemons' web servers. */
interface PageSource {
  /** Throws unless the server answers with the page. */
  URLConnection request(URI page) throws IOException;
}
