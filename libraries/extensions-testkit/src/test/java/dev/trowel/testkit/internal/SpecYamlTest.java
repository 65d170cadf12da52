package dev.trowel.testkit.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SpecYamlTest {
  @Test
  void aTestsYamlIsReadAsKubectlReadsIt() {
    assertThat(Yaml.object("{permissions: 0644, removed: null, items: [{kind: Inner}]}"))
        .hasToString("{\"permissions\":420,\"removed\":null,\"items\":[{\"kind\":\"Inner\"}]}");
  }
}
