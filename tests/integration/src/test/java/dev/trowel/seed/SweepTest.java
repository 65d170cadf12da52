package dev.trowel.seed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.seed.bootstrap.Bootstrapper;
import dev.trowel.seed.manifests.DefaultBootstrapper;
import dev.trowel.testkit.FaultRun;
import dev.trowel.testkit.FaultSweep;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class SweepTest extends LandscapeTest {
  private static final String SHOOTS = Landscape.CORE + "namespaces/default/shoots";

  @Test
  void aBootstrapEndsInTheSameState() {
    FaultSweep.of(
            "a Seed's bootstrap",
            run -> {
              try (Landscape own = begin(run)) {
                run.always(
                    "nothing is installed for a Seed without the finalizer",
                    () -> own.seed().path("metadata").has("finalizers") || own.owned().isEmpty());
                run.arm();
                own.create(Landscape.BACKUP);
                own.awaitSuccess();
                run.disarm();
                run.stop();
                Map<String, JsonNode> objects = own.owned();
                objects.values().forEach(object -> ((ObjectNode) object).remove("metadata"));
                Object end =
                    List.of(
                        objects,
                        own.condition("Bootstrapped"),
                        own.seed().at("/metadata/finalizers"),
                        Landscape.get(own.garden, own.bucketPath()).path("spec"));
                return end.toString().replace(own.name, "SEED");
              }
            })
        .run();
  }

  @Test
  void aDeletionWaitsForItsShootAndLeavesNothing() {
    FaultSweep.of(
            "a Seed's deletion",
            run -> {
              try (Landscape own = begin(run)) {
                own.create(Landscape.BACKUP);
                own.awaitSuccess();
                String bucket = own.bucketPath();
                String shoot = SHOOTS + "/" + own.name;
                Landscape.post(
                    own.garden,
                    SHOOTS,
                    "{apiVersion: core.gardener.cloud/v1beta1, kind: Shoot, metadata: {name: %s}, spec: {seedName: %1$s}}"
                        .formatted(own.name));
                run.always(
                    "no Seed or bucket goes while a Shoot refers to it",
                    () ->
                        (Landscape.find(own.garden, bucket).isPresent()
                                && !own.seed().isMissingNode())
                            || Landscape.find(own.garden, shoot).isEmpty());
                run.always(
                    "the Seed outlives its bucket",
                    () ->
                        !own.seed().isMissingNode()
                            || Landscape.find(own.garden, bucket).isEmpty());
                run.arm();
                Landscape.delete(own.garden, own.path());
                run.waitUntil(
                    "the deletion has looked for Shoots twice",
                    () ->
                        own.testkit.requests().stream()
                                .filter(request -> request.path().contains("status.seedName"))
                                .count()
                            > 1);
                Landscape.delete(own.garden, shoot);
                own.awaitGone();
                run.disarm();
                run.stop();
                return List.of(own.owned(), Landscape.find(own.garden, bucket));
              }
            })
        .run();
  }

  private Landscape begin(FaultRun run) throws IOException {
    Landscape own = new Landscape(run.seed());
    Bootstrapper bootstrapper =
        DefaultBootstrapper.builder()
            .group(maps("base", "one"))
            .group(maps("app", "two").after("base"))
            .build();
    run.start(() -> own.controller().bootstrapper(bootstrapper).build());
    run.otherWriter(
        () -> {
          if (!own.seed().isMissingNode()) {
            Landscape.patch(own.garden, own.path() + "/status", "{status: {foreign: write}}");
          }
        },
        () -> own.seed().isMissingNode() || own.seed().path("status").has("foreign"));
    return own;
  }
}
