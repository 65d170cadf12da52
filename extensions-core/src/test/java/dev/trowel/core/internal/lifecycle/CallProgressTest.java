package dev.trowel.core.internal.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CallProgressTest {
  private final List<String> reports = new ArrayList<>();
  private final CallProgress progress =
      new CallProgress("Working", (percent, text) -> reports.add(percent + " " + text));

  @Test
  void eachNewReasonIsReportedBesideTheProgressUntilItsWaitEnds() {
    progress.ended("a quick wait");
    progress.waiting("first", "no gateway");
    progress.waiting("first", "no gateway");
    progress.reached(50, "zones");
    progress.waiting("second", "no address");
    progress.ended("first");
    progress.ended("second");

    assertThat(reports)
        .containsExactly(
            "1 Working; waiting: no gateway",
            "50 zones; waiting: no gateway",
            "50 zones; waiting: no gateway; no address",
            "50 zones; waiting: no address",
            "50 zones");
  }
}
