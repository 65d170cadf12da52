package dev.trowel.storageclass;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.storage.StorageClassBuilder;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DesiredClassesTest {
  private static final String CLASS =
      "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: a}, provisioner: p%s}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        ", parameters: {iops: 3000, burst: yes, mode: 0755, fine: '1'} | parameters.iops: must be a"
            + " string (put it in quotes), parameters.burst: must be a string (put it in quotes),"
            + " parameters.mode: must be a string (put it in quotes)",
        ", mountOptions: [hard, on] | mountOptions[1]: must be a string (put it in quotes)",
        ", parameters: {a: b, a: c} | parameters.a: appears twice, with different values",
        ", parameters: [a] | parameters: must be a map",
        ", volumeBindingmode: Immediate | volumeBindingmode: unknown field"
      })
  void aBadFieldRefusesTheWholeInput(String more, String message) {
    assertThatThrownBy(
            () ->
                DesiredClasses.fromYaml(
                    CLASS.formatted("").replace("name: a", "name: good")
                        + "\n---\n"
                        + CLASS.formatted(more)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("the input, document 2, line 3: " + message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "kind: ServiceAccount",
        "apiVersion: storage.k8s.io/v1, kind: CSIDriver",
        "note: no kind"
      })
  void aRepeatedKeyDoesNoHarmInAnotherKindOrWithOneValue(String type) {
    String other = "{" + type + ", metadata: {labels: {a: b, a: c}}}\n---\n";

    assertThat(DesiredClasses.fromYaml(other + CLASS.formatted(", parameters: {a: b, a: b}")))
        .isEqualTo(DesiredClasses.fromYaml(CLASS.formatted(", parameters: {a: b}")));
  }

  @Test
  void anEntryWithoutAValueIsEmptyText() {
    assertThat(DesiredClasses.fromYaml(CLASS.formatted(", parameters: {a: }, reclaimPolicy: ")))
        .isEqualTo(DesiredClasses.fromYaml(CLASS.formatted(", parameters: {a: ''}")));
  }

  @Test
  void aClassNeedsANameAndAProvisioner() {
    assertThatThrownBy(() -> DesiredClasses.fromYaml("kind: StorageClass"))
        .hasMessageEndingWith("metadata.name: Required value, provisioner: Required value");
  }

  @Test
  void equalClassesOfOneNameCountOnceAndOthersAreRefused() {
    assertThat(
            DesiredClasses.fromYaml(
                    CLASS.formatted("") + "\n---\n" + CLASS.formatted(", reclaimPolicy: Delete"))
                .names(Map.of()))
        .containsExactly("a");
    assertThatThrownBy(
            () ->
                DesiredClasses.fromYaml(
                    CLASS.formatted("") + "\n---\n" + CLASS.formatted(", reclaimPolicy: Retain")))
        .hasMessageContainingAll("document 2", "\"a\"", "document 1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{apiVersion: storage.k8s.io/v1, kind: StorageClassList, items: [{metadata: {name: a, uid:"
            + " u}, provisioner: p, status: {}}]}",
        "{apiVersion: v1, kind: List, items: [{metadata: {name: a}, provisioner: p, parameters:"
            + " null}, {kind: Other}]}"
      })
  void listItemsNeedNoTypeAndLoseWhatTheServerSet(String list) {
    assertThat(DesiredClasses.fromYaml(list))
        .isEqualTo(DesiredClasses.fromYaml(CLASS.formatted("")))
        .isEqualTo(
            DesiredClasses.of(
                new StorageClassBuilder()
                    .withNewMetadata()
                    .withName("a")
                    .endMetadata()
                    .withProvisioner("p")
                    .build()));
  }

  @Test
  void anOldVersionAndAnInputWithoutAClassAreWarnings() {
    assertThat(DesiredClasses.fromYaml(CLASS.formatted("").replace("/v1", "/v1beta1")).warnings())
        .singleElement()
        .asString()
        .contains("is read as v1");
    assertThat(
            DesiredClasses.fromYaml(CLASS.formatted("").replace("StorageClass", "Storageclass"))
                .warnings())
        .hasSize(2)
        .endsWith("the input has no StorageClass");
  }
}
