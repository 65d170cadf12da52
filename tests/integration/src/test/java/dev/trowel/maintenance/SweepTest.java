package dev.trowel.maintenance;

import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.Shoot;
import dev.trowel.maintenance.decision.LastMaintenance;
import dev.trowel.testkit.FaultSweep;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class SweepTest extends Orchard {
  @ParameterizedTest
  @ValueSource(strings = {"its window", "a request"})
  void aShootTakesExactlyOneStep(String cause) {
    boolean requested = cause.equals("a request");
    FaultSweep.of(
            "maintenance for " + cause,
            run -> {
              plant(run.seed());
              setTime(requested ? NOON : Samples.NOW);
              Shoot shoot = create("s", "spec: {seedName: null}", requested ? MAINTAIN : "{}");
              run.start(() -> builder().build());
              run.always(
                  "no Shoot takes two steps",
                  () -> Set.of("1.30.1", "1.31.1").contains(version(shoot)));
              run.otherWriter(
                  () -> patch(shoot, "spec: {purpose: foreign}"),
                  () -> get(shoot).field(String.class, "spec", "purpose").isPresent());
              run.arm();
              patch(shoot, "spec: {seedName: seed}");
              run.waitUntil(
                  "the run has succeeded",
                  () ->
                      LastMaintenance.of(get(shoot))
                          .filter(last -> last.state().equals(OperationState.SUCCEEDED))
                          .isPresent());
              run.disarm();
              Shoot end = get(shoot);
              return List.of(
                  version(end),
                  end.annotations().keySet(),
                  Annotations.operation(end),
                  LastMaintenance.of(end).orElseThrow().description());
            })
        .alwaysStoppingAround(request -> !requested && request.method().equals("PATCH"))
        .run();
  }
}
