package dev.crossfade.selector.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.selector.Homes;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.PolicyText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.local.RawLocalFs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PolicyStoreTest {
  private static final Set<String> RUNTIMES = Set.of("h2", "h3");
  private static final Policy POLICY = PolicyText.parse("# ours\ndefault h2\nuse h4 # later");

  @TempDir private Path root;
  private StateDirectory state;
  private PolicyStore store;

  @BeforeEach
  void open() {
    Configuration conf = Homes.conf("state-dir", root.toUri());
    conf.set("fs.AbstractFileSystem.file.impl", RawLocalFs.class.getName());
    state = new StateDirectory(conf);
    store = new PolicyStore(state, RUNTIMES);
  }

  private PublishedPolicy published() throws IOException {
    return store.refresh(PublishedPolicy.NONE);
  }

  @Test
  void aRevisionKeepsItsNoteAndItsCommentsThroughALoss() throws IOException {
    store.publish(Optional.of(POLICY), RevisionNote.of("bob", "a\nforce h3\u2028"), published());
    Path file = root.resolve("policy/000001");
    String stored =
        """
        format 1
        #: Author: bob
        #: Reason: a\\nforce h3\\u2028
        # ours
        default h2
        use h4 # later
        """;
    assertThat(file).hasContent(stored);

    String copy = published().inForce().orElseThrow().encode();
    Files.delete(file);
    store.restore(PolicyRevision.decode(copy, RUNTIMES));

    assertThat(file).hasContent(stored);
    assertThat(published().policy()).contains(POLICY);
  }

  @Test
  void theHistoryHasTheNoteOfAWithdrawalAndRevisionsOfEarlierReleases() throws IOException {
    Files.createDirectory(root.resolve("policy"));
    Files.writeString(root.resolve("policy/000001"), "format 1\ndefault retired\n");
    Files.writeString(root.resolve("policy/000002"), "nonsense");
    store.publish(Optional.empty(), RevisionNote.of("bob", "done"), published());

    List<String> unreadable = new ArrayList<>();
    List<PolicyRevision> history = new PolicyHistory(state).read(9, 9, unreadable::add);

    assertThat(root.resolve("policy/000003")).hasContent("format 1\nwithdrawn\n");
    assertThat(history)
        .map(r -> r.number() + " " + r.note().reason + " " + r.policy().isPresent())
        .containsExactly("3 done false", "1  true");
    assertThat(unreadable).singleElement().asString().contains("000002");
  }
}
