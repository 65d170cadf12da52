package dev.trowel.webhook.edit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.kinds.OperatingSystemConfig.File;
import dev.trowel.kinds.OperatingSystemConfig.Inline;
import dev.trowel.kinds.OperatingSystemConfig.Unit;
import dev.trowel.webhook.edit.Departures.Departure;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class EditAnswersTest {
  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForEdits() throws IOException {
    Path file =
        Path.of(
            System.getProperty("trowel.shared", "absent"), "data/answers/webhook-helpers.jsonl");
    assumeTrue(Files.exists(file), "Gardener's recorded answers are not present");
    List<String> lines = Files.readAllLines(file);
    List<DynamicTest> tests = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      JsonNode row = Json.read(lines.get(i), JsonNode.class);
      String function = row.path("function").asText();
      // The checksums belong to the components, and are asserted there.
      if (!function.endsWith("Checksum")) {
        Departure departure = Departures.BY_LINE.get(i + 1);
        tests.add(
            dynamicTest(
                function
                    + ", line "
                    + (i + 1)
                    + (departure == null ? "" : ", except that " + departure.reason()),
                () -> check(function, row.path("input"), row.path("output"), departure)));
      }
    }
    assertThat(tests).isNotEmpty();
    return tests.stream();
  }

  private static void check(String function, JsonNode input, JsonNode output, Departure departure) {
    if (departure != null) {
      assertThat(Departures.describe(Json.tree(answer(function, input))))
          .isEqualTo(departure.change().apply(Departures.describe(output)));
    } else if (output.has("error")) {
      assertThatThrownBy(() -> answer(function, input)).isInstanceOf(ExtensionException.class);
    } else {
      assertThat(Json.tree(answer(function, input))).isEqualTo(output);
    }
  }

  private static Object answer(String function, JsonNode in) {
    String value = in.path("value").asText();
    String separator = in.path("sep").asText();
    return switch (function) {
      case "EnsureStringWithPrefix" -> words(in, it -> it.set(value));
      case "EnsureNoStringWithPrefix" -> words(in, Flags.Prefixed::remove);
      case "EnsureStringWithPrefixContains" -> words(in, it -> it.addToList(value, separator));
      case "EnsureNoStringWithPrefixContains" ->
          words(in, it -> it.removeFromList(value, separator));
      case "EnsureEnvVarWithName", "EnsureNoEnvVarWithName" ->
          edit(in, Items.env(holder(Container.class, "env", in)), EnvVar.class);
      case "EnsureVolumeMountWithName", "EnsureNoVolumeMountWithName" ->
          edit(in, Items.mounts(holder(Container.class, "volumeMounts", in)), VolumeMount.class);
      case "EnsureVolumeWithName", "EnsureNoVolumeWithName" ->
          edit(in, Items.volumes(holder(PodSpec.class, "volumes", in)), Volume.class);
      case "EnsureContainerWithName", "EnsureNoContainerWithName" ->
          edit(in, Items.containers(holder(PodSpec.class, "containers", in)), Container.class);
      case "EnsurePVCWithName", "EnsureNoPVCWithName" -> claims(in);
      case "EnsureVPAContainerResourcePolicyWithName" -> {
        ObjectNode vpa = Json.object();
        vpa.withObject("/spec/resourcePolicy").set("containerPolicies", in.path("items"));
        yield edit(in, Items.containerPolicies(vpa), JsonNode.class);
      }
      case "EnsureFileWithPath" ->
          edit(in, Items.of(items(in, File.class), File::path), File.class);
      case "EnsureUnitWithName" ->
          edit(in, Items.of(items(in, Unit.class), Unit::name), Unit.class);
      case "AppendUniqueUnit" ->
          Items.of(items(in, Unit.class), Unit::name)
              .putIfAbsent(read(in.path("item"), Unit.class))
              .list();
      case "EnsureUnitOption" -> {
        UnitOption added = option(in.path("item"));
        yield json(unit(in).add(added.section(), added.name(), added.value()));
      }
      case "DeserializeUnit" -> json(UnitFile.parse(in.path("text").asText()));
      case "SerializeUnit" -> unit(in).text();
      case "DeserializeCommandLine" -> CommandLines.split(in.path("text").asText());
      case "SerializeCommandLine" ->
          CommandLines.join(items(in, String.class), in.path("n").asInt(), separator);
      case "EncodeFileContent" ->
          FileContents.encode(
              HexFormat.of().parseHex(in.path("hex").asText()), in.path("encoding").asText());
      case "DecodeFileContent" ->
          Map.of("hex", HexFormat.of().formatHex(FileContents.decode(read(in, Inline.class))));
      default -> throw new AssertionError("no edit stands for " + function);
    };
  }

  private static List<String> words(JsonNode in, Consumer<Flags.Prefixed> edit) {
    List<String> words = items(in, String.class);
    edit.accept(Flags.of(words).startingWith(in.path("prefix").asText()));
    return words;
  }

  private static <T> List<T> edit(JsonNode in, Items<T> items, Class<T> type) {
    return in.has("item")
        ? items.put(read(in.path("item"), type)).list()
        : items.remove(in.path("name").asText()).list();
  }

  /** Without the kind and version that fabric8's class fills in. */
  private static JsonNode claims(JsonNode in) {
    JsonNode spec = Json.object().set("volumeClaimTemplates", in.path("items"));
    StatefulSet set = read(Json.object().set("spec", spec), StatefulSet.class);
    JsonNode claims = Json.tree(edit(in, Items.claims(set), PersistentVolumeClaim.class));
    claims.forEach(claim -> ((ObjectNode) claim).remove(List.of("apiVersion", "kind")));
    return claims;
  }

  private static UnitFile unit(JsonNode in) {
    return UnitFile.of(in.path("items").valueStream().map(EditAnswersTest::option).toList());
  }

  private static UnitOption option(JsonNode it) {
    return new UnitOption(
        it.path("section").asText(), it.path("name").asText(), it.path("value").asText());
  }

  private static List<Map<String, String>> json(UnitFile unit) {
    return unit.options().stream()
        .map(it -> Map.of("section", it.section(), "name", it.name(), "value", it.value()))
        .toList();
  }

  private static <T> T holder(Class<T> type, String field, JsonNode in) {
    return read(Json.object().set(field, in.path("items")), type);
  }

  private static <T> List<T> items(JsonNode in, Class<T> type) {
    return new ArrayList<>(in.path("items").valueStream().map(it -> read(it, type)).toList());
  }

  private static <T> T read(JsonNode json, Class<T> type) {
    return Json.read(Json.text(json), type);
  }
}
