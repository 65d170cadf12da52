package dev.trowel.testkit.internal.machines;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.trowel.core.resource.AnyObject;
import dev.trowel.testkit.internal.Yaml;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RolloutTest {
  @Test
  void surgeIsRoundedUpAndUnavailableDown() {
    assertEquals(new Rollout(10, 3, 2, false, false), of(10, "25%", "25%"));
  }

  @Test
  void withoutAnyRoomOneMachineMayBeUnavailable() {
    assertEquals(new Rollout(3, 0, 1, false, false), of(3, "0", "10%"));
  }

  @Test
  void everyRollEndsAndKeepsItsLimitsOnTheWay() {
    Random random = new Random(1);
    for (int run = 0; run < 500; run++) {
      int wanted = 1 + random.nextInt(9);
      Rollout rollout = of(wanted, "" + random.nextInt(4), "" + random.nextInt(4));
      int old = wanted;
      var newest = new Rollout.Size(0, 0);
      for (int step = 0; step < 200; step++) {
        List<Integer> next = rollout.next(List.of(new Rollout.Size(old, old)), newest);
        old = next.get(0);
        assertTrue(old + next.get(1) <= wanted + rollout.surge(), rollout::toString);
        assertTrue(old + newest.available() >= wanted - rollout.unavailable(), rollout::toString);
        newest =
            new Rollout.Size(
                next.get(1), Math.min(next.get(1), newest.available() + random.nextInt(2)));
      }
      assertEquals(List.of(0, wanted), List.of(old, newest.available()), rollout::toString);
    }
  }

  private static Rollout of(int replicas, String surge, String unavailable) {
    String deployment =
        "{kind: MachineDeployment, metadata: {name: pool}, spec: {replicas: %d, strategy:"
            + " {rollingUpdate: {maxSurge: %s, maxUnavailable: %s}}}}";
    AnyObject object =
        AnyObject.of(Yaml.object(deployment.formatted(replicas, surge, unavailable)));
    return Rollout.of(new MachineObject(MachineKind.DEPLOYMENT, object));
  }
}
