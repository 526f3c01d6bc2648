package dev.crossfade.checks.conf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.conf.Setting;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.client.impl.DfsClientConf;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobACL;
import org.apache.hadoop.security.authorize.AccessControlList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the comparison against the classes that really read each key. */
class ReadValueTest {
  private static final Release RELEASE = Release.builtIn();
  private static final String ACL = JobACL.VIEW_JOB.getAclName();

  private static final List<String> SPELLINGS =
      List.of(
          "22", " 22\n", "022", "+22", "0x16", "22.0", "22f", "2.2e1", "2 2", "22,", "22s", "22ms",
          "22000ms", "1m", "1M", "60s", "60000", "1024k", "1048576", "true", "TRUE", " true",
          "false", "yes", "YES", "hadoop", " hadoop", "a,b g", "a, b g", "a,b  g", "a,b,g", " ");

  /** With {@code isExact}, no two spellings that Hadoop reads as one may be listed either. */
  record Reader(String key, boolean isExact, Function<Configuration, Object> code) {
    /** A refused value equals no other. */
    Object read(String text) {
      Configuration conf = new Configuration(false);
      conf.set(key, text);
      try {
        return code.apply(conf);
      } catch (IllegalArgumentException | IndexOutOfBoundsException refused) {
        return "refused " + text;
      }
    }

    @Override
    public String toString() {
      return key;
    }
  }

  static Stream<Reader> readers() {
    return Stream.of(
        new Reader("io.file.buffer.size", true, conf -> new DfsClientConf(conf).getIoBufferSize()),
        new Reader("dfs.blocksize", true, conf -> new DfsClientConf(conf).getDefaultBlockSize()),
        new Reader(
            "dfs.client.datanode-restart.timeout",
            true,
            conf -> new DfsClientConf(conf).getDatanodeRestartTimeout()),
        new Reader(
            "mapreduce.map.speculative", false, c -> new JobConf(c).getMapSpeculativeExecution()),
        new Reader(FsPermission.UMASK_LABEL, false, FsPermission::getUMask),
        new Reader(ACL, false, conf -> new AccessControlList(conf.get(ACL)).toString()),
        new Reader("vendor.key", true, conf -> conf.get("vendor.key")));
  }

  @ParameterizedTest
  @MethodSource("readers")
  void twoSpellingsAreTheSameOnlyIfHadoopReadsThemSo(Reader reader) {
    List<Object> results = SPELLINGS.stream().map(reader::read).toList();
    for (int i = 0; i < results.size(); i++) {
      for (int j = 0; j < results.size(); j++) {
        boolean same = same(reader.key, SPELLINGS.get(i), SPELLINGS.get(j));
        if (same || reader.isExact) {
          assertThat(same)
              .as("'%s' and '%s'", SPELLINGS.get(i), SPELLINGS.get(j))
              .isEqualTo(results.get(i).equals(results.get(j)));
        }
      }
    }
  }

  @Test
  void aWordThatIsNoBooleanEqualsNoOther() {
    assertThat(same("mapreduce.map.speculative", "TRUE", " true")).isTrue();
    assertThat(same("mapreduce.map.speculative", "YES", "yes")).isFalse();
  }

  @Test
  void aKeyIsFollowedThroughHadoopsMethodsAndFromItsFormerName() {
    assertThat(same("hadoop.security.group.mapping", "a.B", " a.B\n")).isTrue();
    assertThat(same("mapred.reduce.tasks", "16", "0x10")).isTrue();
  }

  @Test
  void withoutTheReleaseOnlyTheTextCountsAndTheUnitsOfDefaults() {
    ReadValue plain = unknown("3", "hdfs-site.xml");

    assertThat(plain.isSameAs(unknown("3s", "hdfs-default.xml"))).isTrue();
    assertThat(plain.isSameAs(unknown("3s", "hdfs-site.xml"))).isFalse();
    assertThat(plain.isSameAs(unknown("3m", "hdfs-default.xml"))).isFalse();
  }

  @Test
  void aKeyThatIsBuiltMayBeRead() {
    KeyUses uses = RELEASE.uses();

    assertThat(
            List.of(
                "yarn.log-aggregation.file-controller.TFile.class",
                "hadoop.http.authentication.any.name.at.all",
                "hadoop.security.group.mapping.ldap.bind.password.file",
                "fs.any.impl",
                "dfs.client.read.shortcircuit"))
        .allMatch(uses::mayRead);
    assertThat(List.of("dfs.webhdfs.enabled", "fs.any.enabled", "hadoop.any.address", "vendor"))
        .noneMatch(uses::mayRead);
  }

  private static ReadValue unknown(String text, String source) {
    return new ReadValue(null, "dfs.heartbeat.interval", new Setting(text, source, false));
  }

  private static boolean same(String key, String one, String other) {
    return new ReadValue(RELEASE, key, new Setting(one, "core-site.xml", false))
        .isSameAs(new ReadValue(RELEASE, key, new Setting(other, "core-site.xml", false)));
  }
}
