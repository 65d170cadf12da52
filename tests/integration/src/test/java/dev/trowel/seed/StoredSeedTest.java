package dev.trowel.seed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import dev.trowel.core.json.Json;
import dev.trowel.testkit.ApiRequest;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a release has stored must open in every later one. Add samples; never change one. */
class StoredSeedTest extends LandscapeTest {
  @Test
  void anInventoryAndAProtectedSecretOfTheFirstFormatAreTornDown() throws IOException {
    land.create("");
    land.pass(land.controller());
    land.testkit.stop();
    for (String name : List.of("stored-one", "stored-two")) {
      Landscape.post(
          land.cluster,
          Landscape.MAPS,
          "{metadata: {name: %s, labels: {trowel.dev/seed: %s}}}".formatted(name, land.name));
    }
    Landscape.patch(
        land.cluster,
        Landscape.MAPS + "/trowel-inventory-" + land.name,
        sample("inventory-1.json"));
    Landscape.patch(land.garden, land.path(), sample("seed-annotations-1.json"));
    Landscape.post(
        land.garden,
        "/api/v1/namespaces/default/secrets",
        "{metadata: {name: stored, finalizers: [gardener.cloud/gardener]}}");
    Landscape.delete(land.garden, land.path());

    land.start(land.controller());

    land.awaitGone();
    assertThat(land.testkit.requests())
        .filteredOn(
            request -> request.method().equals("DELETE") && request.path().contains("/stored-"))
        .extracting(ApiRequest::path)
        .containsExactly(Landscape.MAPS + "/stored-two", Landscape.MAPS + "/stored-one");
    assertThat(
            Landscape.get(land.garden, "/api/v1/namespaces/default/secrets/stored")
                .at("/metadata/finalizers"))
        .isEmpty();
  }

  private static String sample(String name) throws IOException {
    return Json.read(
            Resources.toString(Resources.getResource("stored/" + name), UTF_8), JsonNode.class)
        .toString();
  }
}
