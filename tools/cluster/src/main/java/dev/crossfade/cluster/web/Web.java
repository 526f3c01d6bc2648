package dev.crossfade.cluster.web;

import dev.crossfade.cluster.conf.Login;
import dev.crossfade.cluster.liveness.DaemonProber;
import dev.crossfade.cluster.topology.Addresses;
import dev.crossfade.cluster.topology.Master;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.Printable;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLConnection;
import java.security.PrivilegedExceptionAction;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.web.URLConnectionFactory;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.client.AuthenticationException;
import org.apache.hadoop.security.ssl.SSLFactory;

/**
 * Connects to daemons' web servers. It trusts what {@code ssl-client.xml} does, and answers SPNEGO.
 */
public final class Web implements Closeable {
  private static final int CONNECT_MILLIS = 5_000;
  private static final int READ_MILLIS = 30_000;
  private static final Pattern FORBIDDEN = Pattern.compile("status( code)?: 403");

  private final URLConnectionFactory connections;
  private final Addresses addresses;

  public Web(Configuration conf) {
    addresses = new Addresses(conf);
    // Hadoop 2's Jetty accepts TLS 1.3, and then cuts some pages short.
    if (!conf.get(SSLFactory.SSL_ENABLED_PROTOCOLS_KEY, "").contains("TLSv1.3")) {
      System.getProperties().putIfAbsent("https.protocols", "TLSv1,TLSv1.1,TLSv1.2");
    }
    // Hadoop seeks ssl-client.xml through the thread's class loader, and not the configuration's.
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(conf.getClassLoader());
    try {
      connections =
          URLConnectionFactory.newDefaultURLConnectionFactory(CONNECT_MILLIS, READ_MILLIS, conf);
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  /** The web server at a host and port, with the scheme that the settings give that role. */
  public Endpoint endpoint(Role role, String address) throws IOException {
    try {
      return new Endpoint(this, new URI(addresses.scheme(role), address, "/", null, null));
    } catch (URISyntaxException e) {
      throw new IOException(Printable.quote(address) + " is not a host and port", e);
    }
  }

  /** A NameNode's default port moves with its version. */
  public Endpoint endpoint(Master master) throws IOException {
    boolean hasMoved = master.webs.size() > 1 && !DaemonProber.probe(master.webs.get(0)).isUp();
    return endpoint(master.role, master.webs.get(hasMoved ? 1 : 0));
  }

  /** Follows no redirect, as a standby's leads to another daemon. */
  URLConnection request(URI page) throws IOException {
    HttpURLConnection connection = open(page, false);
    if (connection.getResponseCode() == HttpURLConnection.HTTP_UNAUTHORIZED) {
      connection.disconnect();
      connection = open(page, true);
    }
    if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
      int status = connection.getResponseCode();
      connection.disconnect();
      if (status == HttpURLConnection.HTTP_FORBIDDEN) {
        throw new ForbiddenException(page.getPath());
      }
      String answer = page.getPath() + " answers with HTTP " + status;
      throw status == HttpURLConnection.HTTP_NOT_FOUND
          ? new FileNotFoundException(answer)
          : new IOException(answer);
    }
    return connection;
  }

  private HttpURLConnection open(URI page, boolean authenticate) throws IOException {
    if (authenticate) {
      Login.require();
    }
    PrivilegedExceptionAction<HttpURLConnection> open =
        () -> {
          try {
            return (HttpURLConnection) connections.openConnection(page.toURL(), authenticate);
          } catch (AuthenticationException e) {
            throw isForbidden(e)
                ? new ForbiddenException(page.getPath())
                : new IOException("the login was refused: " + e.getMessage(), e);
          }
        };
    try {
      HttpURLConnection connection = UserGroupInformation.getLoginUser().doAs(open);
      connection.setInstanceFollowRedirects(false);
      connection.setRequestProperty("Accept", "application/json");
      return connection;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  /** Hadoop's SPNEGO client has the status only in the message of its exception's cause. */
  private static boolean isForbidden(AuthenticationException failure) {
    return FORBIDDEN.matcher(failure + " " + failure.getCause()).find();
  }

  @Override
  public void close() {
    connections.destroy();
  }
}
