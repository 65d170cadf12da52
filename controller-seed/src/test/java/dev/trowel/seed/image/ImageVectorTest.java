package dev.trowel.seed.image;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings("deprecation") // What was released keeps working.
class ImageVectorTest {
  private static final ImageVector BASE =
      ImageVector.parse(
          "base.yaml",
          """
          images:
          - {name: dns, repository: example.com/dns, tag: 1.10}
          - {name: dns, repository: example.com/dns, tag: new, runtimeVersion: '>= 1.33'}
          - {name: pinned, repository: example.com/pinned, tag: 'sha256:abc'}
          """);

  @Test
  void theClosestMatchWins() {
    assertThat(BASE.find("dns", "v1.32.1")).isEqualTo("example.com/dns:1.10");
    assertThat(BASE.find("dns", "v1.33.0-gke.1")).isEqualTo("example.com/dns:new");
    assertThat(BASE.find("pinned", null)).isEqualTo("example.com/pinned@sha256:abc");
  }

  @Test
  void bothOverridesComeFromTheEnvironment(@TempDir Path directory) throws IOException {
    String override = "images: [{name: dns, repository: mirror.example/dns}]";
    ImageVector vector =
        BASE.withEnvironment(
            Map.of(
                "IMAGEVECTOR_OVERWRITE",
                    Files.writeString(directory.resolve("a.yaml"), override).toString(),
                "IMAGEVECTOR_OVERWRITE_COMPONENTS",
                    Files.writeString(
                            directory.resolve("b.yaml"),
                            "components: [{name: etcd, imageVectorOverwrite: '" + override + "'}]")
                        .toString()));

    assertThat(vector.find("dns", "1.32.0")).isEqualTo("mirror.example/dns:1.10");
    assertThat(vector.find("dns", "1.33.0")).isEqualTo("example.com/dns:new");
    assertThat(vector.componentOverrides()).isEqualTo(Map.of("etcd", override));
  }

  @Test
  void everyBadEntryIsNamed() {
    assertThatThrownBy(
            () ->
                ImageVector.parse(
                    "bad.yaml",
                    "images: [{name: a, tag: x}, {name: b, ref: r, runtimeVersion: what}]"))
        .hasMessageContainingAll("bad.yaml", "images[0]", "images[1].runtimeVersion");
  }
}
