package dev.trowel.components.managed;

import static dev.trowel.components.managed.StoredObjects.aConfigMap;
import static dev.trowel.components.managed.StoredObjects.bytesOf;
import static dev.trowel.components.managed.StoredObjects.stored;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.components.RecordedAnswers;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class ManagedObjectsTest {
  private static final ManagedObjects WEB = ManagedObjects.forSeed("web");
  private static final String FILE =
      """
      # The first document is empty.
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: web, labels: {version: 1.30}}
      immutable: true
      data:
        port: 8080
        script: |
          one
          two
      ---
      apiVersion: v1
      kind: List
      items:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 2
          template:
            spec:
              containers: [{name: web, args: [-v, 2], env: [{name: DEBUG, value: no}]}]
      """;

  @TempDir Path directory;

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForHealth() throws IOException {
    return RecordedAnswers.of(
        "components.jsonl",
        "managedResourceHealth",
        (input, output) -> {
          ManagedResource resource =
              ResourceKind.of(ManagedResource.class).read(input.get("managedResource"));
          Optional<String> problem =
              input.path("rolledOut").asBoolean()
                  ? resource.reasonNotRolledOut()
                  : resource.reasonUnhealthy();
          assertThat(problem.isEmpty()).isEqualTo(output.get("healthy").asBoolean());
          assertThat(problem.orElse("")).isEqualTo(output.path("message").asText());
        });
  }

  @Test
  void theBytesDoNotDependOnTheOrderOfObjectsOrKeys() {
    Random random = new Random(15);
    List<Integer> numbers = new ArrayList<>(IntStream.range(0, 12).boxed().toList());
    List<List<Secret>> results = new ArrayList<>();
    for (int round = 0; round < 20; round++) {
      Collections.shuffle(numbers, random);
      ManagedObjects objects = WEB;
      for (int number : numbers) {
        ConfigMap map = aConfigMap("map-" + number / 2, "");
        map.getMetadata().setNamespace("space-" + number % 2);
        map.getMetadata().setResourceVersion(Integer.toString(round));
        numbers.forEach(key -> map.getData().put("key-" + key, "value"));
        objects = objects.with(map);
      }
      results.add(objects.secrets("garden"));
    }

    assertThat(results).containsOnly(results.get(0));
    assertThat(stored(results.get(0))).hasSize(12);
  }

  @Test
  void aDefinitionIsStoredBeforeItsObjects() {
    ManagedObjects objects =
        WEB.with(
            anObject("acme.example/v1", "Anvil"),
            anObject("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
            anObject("v1", "Namespace"));

    assertThat(stored(objects.secrets("garden")))
        .map(object -> object.get("kind").asText())
        .containsExactly("Namespace", "CustomResourceDefinition", "Anvil");
  }

  @Test
  void anyTextComesBackFromBothVersionsOfYaml() {
    String text = "no\n---\n\t# é 😀 \\u0041 $1 \u0000\u007f\u0085\u2028\ufeff\uffff ";
    List<Secret> secrets = WEB.with(aConfigMap("text", text)).secrets("garden");

    assertThat(stored(secrets).get(0).at("/data/value").asText()).isEqualTo(text);
    ConfigMap read =
        new KubernetesSerialization()
            .unmarshal(new String(bytesOf(secrets.get(0)), UTF_8), ConfigMap.class);
    assertThat(read.getData()).containsEntry("value", text);
  }

  @Test
  void aLaterChangeToAnObjectHasNoEffect() {
    ConfigMap map = aConfigMap("web", "before");
    ManagedObjects objects = WEB.with(map);

    map.getData().put("value", "after");

    assertThat(objects.objects().get(0).field(String.class, "data", "value")).contains("before");
    assertThat(WEB.objects()).isEmpty();
  }

  @Test
  void aFileGivesTheSameSecretHoweverItWasSaved() throws IOException {
    ManagedObjects clean = fromFile(FILE);

    assertThat(fromFile("\ufeff" + FILE.replace("\n", "\r\n")).secrets("garden"))
        .isEqualTo(clean.secrets("garden"));
    assertThat(clean.objects())
        .map(object -> Json.text(object).replace('"', '\''))
        .containsExactly(
            "{'apiVersion':'v1','data':{'port':'8080','script':'one\\ntwo\\n'},'immutable':true,"
                + "'kind':'ConfigMap','metadata':{'labels':{'version':'1.30'},'name':'web'}}",
            "{'apiVersion':'apps/v1','kind':'Deployment','metadata':{'name':'web'},"
                + "'spec':{'replicas':2,'template':{'spec':{'containers':[{'args':['-v','2'],"
                + "'env':[{'name':'DEBUG','value':'no'}],'name':'web'}]}}}}");
  }

  @Test
  void aBadFileIsNamedWithItsPlace() {
    assertThatThrownBy(() -> WEB.withYaml("absent.yaml"))
        .hasMessage("absent.yaml: no such file on the class path");
    assertThatThrownBy(() -> fromFile(FILE + "---\napiVersion: v1\nkind: Secret\n"))
        .hasMessageStartingWith("objects.yaml, document")
        .hasMessageEndingWith("a Secret has no metadata.name");
    assertThatThrownBy(() -> fromFile("kind: Secret\nstringData: {password: \"hunter2\n"))
        .hasMessageStartingWith("objects.yaml, line")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void eachDuplicateAndEachObjectAboveASecretsSizeIsNamed() {
    ConfigMap inDefault = aConfigMap("twice", "hunter2");
    inDefault.getMetadata().setNamespace("default");
    ManagedObjects objects =
        WEB.with(aConfigMap("twice", "hunter2"), inDefault)
            .with(anObject("acme.example/v1", "Anvil"), anObject("acme.example/v2", "Anvil"))
            .with(anObject("acme.example/v1", "Rocket"), anObject("other.example/v1", "Rocket"))
            .with(aConfigMap("huge", "é".repeat(1 << 19)));

    assertThatThrownBy(objects::check)
        .hasMessage(
            "ManagedResource web: Anvil one is there 2 times; ConfigMap twice is there 2 times;"
                + " ConfigMap huge takes 1048666 bytes, but a Secret holds only 1048576");
  }

  @Test
  void twoManagedResourcesMayShareAnObjectOnlyAcrossClustersOrToHandItOver() {
    ConfigMap map = aConfigMap("shared", "");
    ManagedObjects other = ManagedObjects.forSeed("other").with(map);
    ConfigMap released =
        map.edit()
            .editMetadata()
            .addToAnnotations("resources.gardener.cloud/mode", "Ignore")
            .endMetadata()
            .build();

    assertThatThrownBy(() -> ManagedObjects.checkAll(List.of(WEB.with(map), other)))
        .hasMessage("ConfigMap shared is in both ManagedResource web and other");
    assertThatThrownBy(() -> ManagedObjects.checkAll(List.of(WEB, WEB)))
        .hasMessage("ManagedResource web is described twice");
    assertThatThrownBy(() -> ManagedObjects.checkAll(List.of(WEB, other.with(map))))
        .hasMessageContaining("is there 2 times");
    assertThatCode(
            () ->
                ManagedObjects.checkAll(
                    List.of(
                        WEB.with(released),
                        other,
                        ManagedObjects.forShoot("shoot", "acme").with(map))))
        .doesNotThrowAnyException();
  }

  @Test
  void namesAndOriginsThatCannotWorkAreRefused() {
    assertThatThrownBy(() -> ManagedObjects.forShoot("web", "gardener"))
        .hasMessageContaining("the gardenlet deletes those");
    assertThatThrownBy(() -> ManagedObjects.forShoot("web", "two words"))
        .hasMessageContaining("is not a label value");
    for (String name : List.of("", "Web", "a/b", "a".repeat(229))) {
      assertThatThrownBy(() -> ManagedObjects.named(name))
          .hasMessageContaining("cannot name a ManagedResource");
    }
  }

  private static HasMetadata anObject(String apiVersion, String kind) {
    var json = Json.object().put("apiVersion", apiVersion).put("kind", kind);
    json.putObject("metadata").put("name", "one");
    return AnyObject.of(json);
  }

  private ManagedObjects fromFile(String text) throws IOException {
    Files.writeString(directory.resolve("objects.yaml"), text);
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (var loader = new URLClassLoader(new URL[] {directory.toUri().toURL()}, before)) {
      Thread.currentThread().setContextClassLoader(loader);
      return WEB.withYaml("objects.yaml");
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }
}
