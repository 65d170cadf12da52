package dev.trowel.testkit.internal.machines;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/** How a MachineDeployment's strategy sizes its sets. */
record Rollout(int wanted, int surge, int unavailable, boolean inPlace, boolean manual) {
  /** A set's wanted replicas, and how many Machines it has that count for the strategy. */
  record Size(int replicas, int available) {}

  static Rollout of(MachineObject deployment) {
    JsonNode strategy = deployment.json().at("/spec/strategy");
    boolean inPlace = strategy.path("type").asText().equals("InPlaceUpdate");
    JsonNode limits = strategy.path(inPlace ? "inPlaceUpdate" : "rollingUpdate");
    int wanted = deployment.replicas();
    int surge = resolve(limits.path("maxSurge"), wanted, RoundingMode.UP);
    int unavailable = resolve(limits.path("maxUnavailable"), wanted, RoundingMode.DOWN);
    return new Rollout(
        wanted,
        surge,
        Math.min(wanted, surge == 0 && unavailable == 0 ? 1 : unavailable),
        inPlace,
        limits.path("orchestrationType").asText().equals("Manual"));
  }

  /** The next replicas of the old sets, followed by those of the newest. */
  List<Integer> next(List<Size> old, Size newest) {
    List<Integer> next = new ArrayList<>();
    if (inPlace) {
      int room = wanted - Math.min(wanted, newest.available);
      for (Size set : old) {
        int kept = Math.min(room, Math.min(set.replicas, set.available));
        next.add(kept);
        room -= kept;
      }
      next.add(wanted - next.stream().mapToInt(Integer::intValue).sum());
      return next;
    }
    int oldTotal = old.stream().mapToInt(Size::replicas).sum();
    int grown = Math.min(wanted, Math.max(newest.replicas, wanted + surge - oldTotal));
    int spare = Math.max(0, oldTotal + Math.min(grown, newest.available) - (wanted - unavailable));
    // Machines that are not available go first, since that costs nothing.
    for (Size set : old) {
      int dropped = Math.min(spare, Math.max(0, set.replicas - set.available));
      next.add(set.replicas - dropped);
      spare -= dropped;
    }
    for (int i = 0; i < old.size(); i++) {
      int dropped = Math.min(spare, next.get(i));
      next.set(i, next.get(i) - dropped);
      spare -= dropped;
    }
    next.add(grown);
    return next;
  }

  private static int resolve(JsonNode limit, int wanted, RoundingMode rounding) {
    String text = limit.asText("");
    return text.endsWith("%")
        ? IntMath.divide(
            Integer.parseInt(text.substring(0, text.length() - 1)) * wanted, 100, rounding)
        : limit.asInt();
  }
}
