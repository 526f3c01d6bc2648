package dev.crossfade.it.speed;

import com.sun.net.httpserver.HttpServer;
import dev.crossfade.sandbox.Daemon;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** Gives a real daemon's web pages, edited, and as quickly as thousands of daemons would. */
final class Replay implements AutoCloseable {
  private final HttpServer server;
  private final Map<String, byte[]> pages = new HashMap<>();

  interface Edit {
    String of(String page) throws IOException;
  }

  Replay(Daemon daemon, Edit edit) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 100);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String path = exchange.getRequestURI().toString();
            if (!pages.containsKey(path)) {
              pages.put(path, edit.of(daemon.get(path)).getBytes(StandardCharsets.UTF_8));
            }
            exchange.sendResponseHeaders(200, pages.get(path).length);
            exchange.getResponseBody().write(pages.get(path));
          }
        });
    server.start();
  }

  String address() {
    return "localhost:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
