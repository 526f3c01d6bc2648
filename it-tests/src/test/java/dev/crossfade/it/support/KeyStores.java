package dev.crossfade.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.crypto.key.KeyProviderFactory;

/** Keys for encryption zones, in a file. */
public final class KeyStores {
  /** The JDK has come to refuse the class in which Hadoop 2 keeps a key's metadata. */
  public static final String FILTER =
      "-Djceks.key.serialFilter=java.lang.Enum;java.security.KeyRep;java.security.KeyRep$Type;"
          + "javax.crypto.spec.SecretKeySpec;org.apache.hadoop.crypto.key.*;!*";

  private KeyStores() {}

  /** Returns the provider's address. */
  public static String create(Path directory, String... names) throws IOException {
    String address = "jceks://file" + directory.resolve("keys.jceks");
    Configuration conf = new Configuration();
    KeyProvider keys = KeyProviderFactory.get(URI.create(address), conf);
    for (String name : names) {
      keys.createKey(name, Arrays.copyOf(name.getBytes(UTF_8), 16), KeyProvider.options(conf));
    }
    keys.flush();
    return address;
  }
}
