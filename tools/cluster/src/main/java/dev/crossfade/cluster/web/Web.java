package dev.crossfade.cluster.web;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.crossfade.cluster.conf.Login;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLConnection;
import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.web.URLConnectionFactory;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.client.AuthenticationException;

/** Gets JSON from daemons. It trusts what {@code ssl-client.xml} does, and answers SPNEGO. */
public final class Web implements Closeable {
  private static final int CONNECT_MILLIS = 5_000;
  private static final int READ_MILLIS = 30_000;

  /** A NameNode lists its DataNodes in one string, of about 500 bytes for each. */
  static final int MAX_ANSWER_BYTES = 128 << 20;

  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxStringLength(MAX_ANSWER_BYTES)
                      .maxDocumentLength(MAX_ANSWER_BYTES)
                      .build())
              .build());

  private final URLConnectionFactory connections;

  public Web(Configuration conf) {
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

  InputStream read(URI page) throws IOException {
    return request(page).getInputStream();
  }

  /** Follows no redirect, as a standby's leads to another daemon. */
  URLConnection request(URI page) throws IOException {
    HttpURLConnection connection = open(page, false);
    if (connection.getResponseCode() == HttpURLConnection.HTTP_UNAUTHORIZED) {
      connection.disconnect();
      connection = open(page, true);
    }
    if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
      connection.disconnect();
      throw new IOException(page.getPath() + " answers with HTTP " + connection.getResponseCode());
    }
    return connection;
  }

  JsonNode get(URI page) throws IOException {
    try (InputStream in = read(page)) {
      return JSON.readTree(in);
    } catch (JsonProcessingException e) {
      // The parser's message would quote the page.
      throw new IOException(page.getPath() + " is not a Hadoop daemon's JSON of at most 128 MiB");
    }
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
            throw new IOException("the login was refused: " + e.getMessage(), e);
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

  /** Several beans hold JSON inside a string. */
  public static JsonNode embedded(JsonNode text) throws IOException {
    return JSON.readTree(text.asText(""));
  }

  @Override
  public void close() {
    connections.destroy();
  }
}
