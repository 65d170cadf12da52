package dev.trowel.storageclass;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.trowel.storageclass.plan.ClassOutcome;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** What a release has stored must open in every later one. Add samples; never change one. */
class StoredJournalTest extends Bench {
  @Test
  void aJournalOfTheFirstFormatIsFinished() throws IOException {
    String journal = Resources.toString(Resources.getResource("stored/journal-1.json"), UTF_8);
    api.send("POST", Journal.KIND.path("kube-system"), "application/json", journal);

    assertThat(outcomes(STANDARD.recover(cluster()))).containsExactly(ClassOutcome.REPLACED);

    assertReplacedAndTidy();
    assertThat(standard().at("/metadata/managedFields").findValuesAsText("manager"))
        .containsExactly("helm");
  }
}
