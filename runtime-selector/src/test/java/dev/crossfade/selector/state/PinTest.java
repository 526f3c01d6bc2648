package dev.crossfade.selector.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.policy.Provenance;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PinTest {
  /** Format v1 as it is stored. Every later release must read it. */
  private static final String STORED =
      "v1,hadoop3,3.3.6,3.3.2,1a2b3c4d,of+the+rule%3A+use+hadoop3+when+name%3D%2A";

  @Test
  void theStoredFormReadsAndWritesUnchanged() {
    Pin pin = Pin.decode(STORED);

    assertThat(pin.decision().runtime()).isEqualTo("hadoop3");
    assertThat(pin.decision().version()).hasToString("3.3.6");
    assertThat(pin.decision().ownHadoop()).contains(HadoopVersion.of("3.3.2"));
    assertThat(pin.decision().reason()).isEqualTo("of the rule: use hadoop3 when name=*");
    assertThat(pin.cluster()).isEqualTo("1a2b3c4d");
    assertThat(pin.encode()).isEqualTo(STORED);
  }

  /** A release without notes reads six fields, and writes back the reason that it has decoded. */
  @Test
  void theNotesOfAnOldJobAreTextToAReleaseThatLacksThem() {
    String stored =
        "v1,hadoop3,3.3.6,,c,%28client-hadoop2%29+%28libraries-2.7.3%29+it+is+the+default";
    Decision asText =
        new Decision(
            "hadoop3",
            HadoopVersion.of("3.3.6"),
            null,
            "(client-hadoop2) (libraries-2.7.3) it is the default");

    Decision read = Pin.decode(stored).decision();

    assertThat(read.hadoop2Client()).contains("hadoop2");
    assertThat(read.oldLibraries()).contains(HadoopVersion.of("2.7.3"));
    assertThat(read.reason()).isEqualTo("it is the default");
    assertThat(new Pin(read, "c").encode()).isEqualTo(stored);
    assertThat(new Pin(asText, "c").encode()).isEqualTo(stored);
    assertThat(Pin.decode(STORED).decision().oldLibraries()).isEmpty();
  }

  @Test
  void whatTheRecordNeedsIsOneMoreNote() {
    String stored =
        "v1,h,3.3.6,,c,%28client-hadoop2%29+%28by-hold.12.2.ffe0000000000001.17_0004%29+why";

    Decision read = Pin.decode(stored).decision();

    assertThat(read.basis()).isEqualTo(Basis.HOLD);
    assertThat(read.provenance().policyRevision).contains(12L);
    assertThat(read.provenance().clientLine).contains(2);
    assertThat(read.provenance().workflow).contains(0xffe0000000000001L);
    assertThat(read.provenance().parent).contains("application_17_0004");
    assertThat(read.reason()).isEqualTo("why");
    assertThat(new Pin(read, "c").encode()).isEqualTo(stored);
    assertThat(Pin.decode(STORED).decision().basis()).isEqualTo(Basis.UNKNOWN);
    assertThat(Pin.decode("v1,h,3.3.6,,c,%28by-later....%29+why").decision().reason())
        .isEqualTo("why");
  }

  @Test
  void aLongReasonGivesWayToTheNotes() {
    HadoopVersion vendor = HadoopVersion.of("2.7.3." + "1".repeat(38));
    Decision decision =
        new Decision("r".repeat(40), vendor, null, "x".repeat(300))
            .forOldJob(Optional.of("hadoop2.10"), Optional.of(vendor));

    Provenance longest =
        new Provenance(
            Optional.of(999_999L),
            Optional.of(2),
            Optional.of(-1L),
            Optional.of("application_1700000000000_123456789"));

    String name = new Pin(decision, "12345678").encode();
    String withAllNotes = new Pin(decision.with(Basis.UNPINNED, longest), "12345678").encode();

    assertThat(name).hasSizeLessThanOrEqualTo(255);
    assertThat(Pin.decode(name).decision().oldLibraries()).contains(vendor);
    assertThat(withAllNotes).hasSizeLessThanOrEqualTo(255);
    assertThat(Pin.decode(withAllNotes).decision().oldLibraries()).contains(vendor);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "hadoop3",
        "v2,hadoop3,3.3.6,,c,why",
        "v1,$(id),3.3.6,,c,why",
        "v1,h,x,,c,why",
        "v1,h,3.3,,c,%"
      })
  void anythingElseIsRefused(String name) {
    assertThatThrownBy(() -> Pin.decode(name)).isInstanceOf(CrossfadeException.class);
  }

  @Property(seed = "1", tries = 500)
  void anyReasonGivesALegalNameThatIsStableOnceRead(@ForAll String reason) {
    String name = new Pin(new Decision("h", HadoopVersion.of("3.3.6"), null, reason), "c").encode();

    assertThat(name).matches("[\\w.,+%-]{1,255}");
    assertThat(Pin.decode(name).encode()).isEqualTo(name);
  }
}
