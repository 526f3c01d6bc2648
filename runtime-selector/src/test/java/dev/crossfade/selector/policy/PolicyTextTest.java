package dev.crossfade.selector.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTextTest {
  private static final Set<String> RUNTIMES = Set.of("h2", "h3");

  /** Format 1 as it is stored. Every later release must read it. */
  private static final String STORED =
      """
      format 1
      default h2
      force h2 when user=billing
      use h3 when queue=etl,adhoc name="two words"
      use h3 when percent=12.5
      """;

  private static Policy read(byte[] bytes) throws IOException {
    return PolicyText.read(new ByteArrayInputStream(bytes), RUNTIMES);
  }

  @Test
  void theStoredFormReadsAndWritesUnchanged() throws IOException {
    assertThat(PolicyText.toBytes(read(STORED.getBytes(UTF_8)))).asString(UTF_8).isEqualTo(STORED);
  }

  @Test
  void aPolicyAsPeopleTypeItIsTheSamePolicy() throws IOException {
    String typed =
        "\ufeff# ours\r\n\r\n  Default = h2 # for now\r\n"
            + "FORCE\th2 WHEN User = billing,;\r"
            + "use h3 when name='two\u00a0words' and\u00a0queue = etl , adhoc,\n"
            + "use h3 when percent=12.5%";

    assertThat(read(typed.getBytes(UTF_8))).isEqualTo(PolicyText.parse(STORED, RUNTIMES));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "use h4 | unknown runtime 'h4'",
        "use h3 queue=etl | expected 'when'",
        "use h3 when | expected a condition",
        "use h3 when name=two words | expected a condition",
        "use h3 when name=\"open | closing \" is missing",
        "use h3 when name=\u201cetl\u201d | expected a value",
        "use h3 when name=build#7 | quote the value",
        "use h3 when user=a\u200bb | invisible character",
        "use h3 when user= | expected a value",
        "use h3 when user=a user=b | user appears twice",
        "use h3 when client=2.7 | client must be 2, 3 or unknown",
        "use h3 when percent=0,5 | percent must be one number",
        "default h3 | already has a default",
        "format 2 | reads format 1",
      })
  void aMistakeIsNamedWithItsLine(String line, String message) {
    assertThatThrownBy(() -> PolicyText.parse("default h2\n" + line, RUNTIMES))
        .hasMessageStartingWith("line 2: ")
        .hasMessageContaining(message);
  }

  @Test
  void otherEncodingsEmptyFilesAndHugeOnesAreRefused() {
    assertThatThrownBy(() -> read(STORED.getBytes(StandardCharsets.UTF_16)))
        .hasMessageContaining("UTF-8");
    assertThatThrownBy(
            () -> read("default h2; use h3 when user=rené".getBytes(StandardCharsets.ISO_8859_1)))
        .hasMessageContaining("UTF-8");
    assertThatThrownBy(() -> read(new byte[0])).hasMessageContaining("no line 'default RUNTIME'");
    assertThatThrownBy(() -> read(STORED.repeat(20_000).getBytes(UTF_8)))
        .hasMessageContaining("limit of 1 MiB");
  }

  @Test
  void editsAreIdempotentAndKeepThePercentageLast() {
    Policy policy = PolicyText.parse(STORED, RUNTIMES);
    Rule rule = PolicyText.parseRules("use h2 when client=2", RUNTIMES).get(0);

    assertThat(policy.with(rule).with(rule).rules()).hasSize(4).element(2).isEqualTo(rule);
    assertThat(policy.with(rule).without(rule)).isEqualTo(policy);
    assertThat(policy.withPercentage("h3", "12.5")).isEqualTo(policy);
    assertThat(policy.withPercentage("h3", "0").rules()).isEqualTo(policy.rules().subList(0, 2));
  }

  private static final String COMMENTED =
      """
      format 1
      # Owned by the platform team.
      default h2 # until March

      # Exceptions

      # Their jar breaks.
      force h2 when user=billing # OPS-7
      use h3 when name="a # b"
      # Raised on Mondays.
      use h3 when percent=10 # slowly

      # The end.
      """;

  private static String textOf(Policy policy) {
    return new String(PolicyText.toBytes(policy), UTF_8);
  }

  private static Rule rule(String text) {
    return PolicyText.parseRules(text).get(0);
  }

  @Test
  void commentsSurviveEveryEditButGoWithTheirRule() {
    Policy policy = PolicyText.parse(COMMENTED);

    assertThat(textOf(policy)).isEqualTo(COMMENTED);
    assertThat(textOf(policy.withDefault("h3").withPercentage("h3", "20")))
        .isEqualTo(COMMENTED.replace("default h2", "default h3").replace("=10", "=20"));
    assertThat(textOf(policy.with(rule("use h2 when tag=old; # new"))))
        .isEqualTo(COMMENTED.replace("# Raised", "use h2 when tag=old # new\n# Raised"));
    assertThat(textOf(policy.with(rule("force h2 when user=billing")))).isEqualTo(COMMENTED);
    assertThat(textOf(policy.without(rule("force h2 when user=billing"))))
        .isEqualTo(COMMENTED.replaceAll("# Their.*\n.*\n", ""));
    assertThat(textOf(policy.without(any -> true)))
        .endsWith("# until March\n\n# Exceptions\n\n# The end.\n");
  }

  @Test
  void whatCrossfadeSaysOfARevisionIsNotKept() {
    String shown = "# Revision 7 in hdfs://a/crossfade\n#: Author: bob\n#: Reason: \n" + COMMENTED;

    assertThat(textOf(PolicyText.parse(shown + "#: 2 holds\n"))).isEqualTo(COMMENTED);
    assertThat(textOf(PolicyText.parse("default h2 # \u001b[2J"))).endsWith("# ?[2J\n");
  }

  @Test
  void aPercentageKeepsItsPlaceAmongTheClosingOnes() {
    Policy policy = PolicyText.parse("default a; use b when percent=10; use c when percent=30");

    assertThat(policy.withPercentage("b", "20").rules())
        .containsExactly(rule("use b when percent=20"), rule("use c when percent=30"));
    assertThat(policy.withPercentage("b", "0.0").rules()).hasSize(1);
    assertThat(policy.percentageOf("c")).isEqualTo("30");
  }

  @Property(seed = "1", tries = 200)
  void whatIsWrittenReadsBackAsTheSameText(@ForAll("lines") List<String> lines) {
    String written = textOf(PolicyText.parse(String.join("\n", lines) + "\ndefault h2 # d"));

    assertThat(textOf(PolicyText.parse(written))).isEqualTo(written);
    assertThat(written.chars().filter(c -> c == '#').count())
        .isEqualTo(1 + lines.stream().filter(line -> line.contains("#")).count());
  }

  @Provide
  Arbitrary<List<String>> lines() {
    return Arbitraries.of(
            "", " ", "# a", "; # b", "format 1 # c", "use h3", "use h2; force h3 when tag=a, # e")
        .list()
        .ofMaxSize(8);
  }

  @Property(seed = "1", tries = 500)
  void anyNameSurvivesBeingWrittenAndRead(@ForAll("names") String name) throws IOException {
    Rule rule = new Rule(false, "h3", Map.of(RuleAttribute.NAME, List.of(name, "x")));

    Policy stored = read(PolicyText.toBytes(new Policy("h2", List.of(rule))));

    assertThat(stored.rules()).containsExactly(rule);
    assertThat(stored.rules().get(0).matches(new ApplicationFacts("u").name(name))).isTrue();
  }

  @Provide
  Arbitrary<String> names() {
    return Arbitraries.strings()
        .withChars("ab \t\"'\\#;,=*$()`é\u201c")
        .ofMinLength(1)
        .ofMaxLength(12);
  }
}
