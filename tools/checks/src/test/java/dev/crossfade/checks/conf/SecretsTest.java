package dev.crossfade.checks.conf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.conf.Setting;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
  private static String shown(String key, String value) {
    Map<String, Setting> settings = new HashMap<>();
    Map.of(
            key,
            value,
            "hadoop.security.sensitive-config-keys",
            "other,\n  \\.pin$",
            "db.password",
            "elsewhere")
        .forEach((name, text) -> settings.put(name, new Setting(text, "core-site.xml", false)));
    return new Secrets(new EffectiveSettings(settings)).show(key, value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ssl.server.keystore.keypassword | hunter2
          fs.s3n.awsSecretAccessKey       | hunter2
          fs.azure.account.key.store      | hunter2
          yarn.resourcemanager.zk-auth    | digest:rm:hunter2
          vendor.pin                      | hunter2
          fs.defaultFS                    | s3a://id:a/hunter2@bucket
          mapreduce.map.java.opts         | -Xmx1g -Djavax.net.ssl.trustStorePassword=hunter2
          yarn.app.mapreduce.am.env       | A=1,AWS_SECRET_ACCESS_KEY="a hunter2"
          vendor.url                      | jdbc:x://db?user=a&pwd=hunter2
          vendor.copy                     | uses elsewhere
          """)
  void isHidden(String key, String value) {
    assertThat(shown(key, value)).contains("<redacted>").doesNotContain("hunter2", "elsewhere");
  }

  @ParameterizedTest
  @CsvSource({
    "dfs.namenode.keytab.file, /etc/nn.keytab",
    "dfs.block.access.token.enable, true",
    "fs.defaultFS, hdfs://host:8020/a"
  })
  void isShown(String key, String value) {
    assertThat(shown(key, value)).isEqualTo(value);
  }
}
