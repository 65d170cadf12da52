package dev.trowel.actuators.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.json.Json;
import dev.trowel.kinds.Worker;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MachineSpecTest {
  private static final Worker.Pool POOL =
      Json.read(Json.text(Map.of("name", "a", "maximum", 8, "maxSurge", 4)), Worker.Pool.class);

  @Test
  void aZoneCanHaveThePoolsWholeUpdateLimits() {
    MachineSpec spec = new MachineSpec(Map.of());

    assertThat(firstZone(spec).share().maxSurge().getIntVal()).isEqualTo(2);
    assertThat(firstZone(spec.withWholeUpdateLimits()).share().maxSurge().getIntVal()).isEqualTo(4);
    assertThat(firstZone(spec.withWholeUpdateLimits()).share().maximum()).isEqualTo(4);
  }

  private static Group firstZone(MachineSpec spec) {
    return Planner.group(POOL, List.of("x", "y"), 0, "shoot", spec, "12345");
  }
}
