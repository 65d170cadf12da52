package dev.trowel.examples.descheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.components.image.ImageVector;
import org.junit.jupiter.api.Test;

class ImagesTest {
  /** Releases before v0.34 exit with fewer than two nodes, and the nodes wait for the Extension. */
  @Test
  void everyShootGetsAReleaseThatRunsWithoutNodes() {
    ImageVector images = ImageVector.load("descheduler/images.yaml");
    for (int minor = 30; minor <= 37; minor++) {
      String version = "1." + minor + ".0";

      assertThat(images.find("descheduler", version, version).reference())
          .as(version)
          .matches(".*:v0\\.(3[4-9]|[4-9]\\d)\\.\\d+");
    }
  }
}
