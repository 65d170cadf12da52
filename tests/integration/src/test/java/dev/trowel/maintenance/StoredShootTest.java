package dev.trowel.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.Shoot;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** What a release has stored must open in every later one. Add samples; never change one. */
class StoredShootTest extends Orchard {
  @Test
  void aRunOfTheFirstFormatIsFinishedAndNotRepeated() throws IOException {
    Shoot shoot =
        create(
            "s", Resources.toString(Resources.getResource("stored/interrupted-run-1.json"), UTF_8));

    start();
    settle();

    assertThat(awaitReport(shoot, OperationState.SUCCEEDED).description())
        .contains("from \"1.30.1\" to \"1.31.1\"");
    assertThat(version(shoot)).isEqualTo("1.31.1");
  }
}
