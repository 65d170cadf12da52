package dev.trowel.seed;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What a Seed offers to the scheduler, in exact arithmetic. Pure. */
record Capacity(Map<String, String> capacity, Map<String, String> allocatable) {
  static final Capacity NONE = new Capacity(Map.of(), Map.of());

  private static final List<String> BINARY = List.of("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei");
  private static final Pattern FORM =
      Pattern.compile(
          "\\+?(\\d{1,20}(\\.\\d{0,20})?|\\.\\d{1,20})([KMGTPE]i|[numkMGTPE]|[eE][-+]?\\d{1,2})?");

  static Capacity of(Map<String, String> capacity, Map<String, String> reserved) {
    for (String key : reserved.keySet()) {
      checkArgument(capacity.containsKey(key), "reserved.%s: reserved without capacity", key);
    }
    Map<String, String> allocatable = new TreeMap<>();
    capacity.forEach(
        (key, total) -> {
          BigDecimal left =
              amount("capacity." + key, total)
                  .subtract(amount("reserved." + key, reserved.getOrDefault(key, "0")));
          checkArgument(
              left.signum() >= 0, "reserved.%s: reserved must be lower or equal to capacity", key);
          allocatable.put(
              key, reserved.containsKey(key) ? format(left, total.endsWith("i")) : total);
        });
    return new Capacity(Map.copyOf(capacity), allocatable);
  }

  /** Makes a status show this. A value that the server has only spelled differently stays. */
  void writeTo(ObjectNode status) {
    write(status, "capacity", capacity);
    write(status, "allocatable", allocatable);
  }

  private static void write(ObjectNode status, String field, Map<String, String> wanted) {
    JsonNode stored = requireNonNullElse(status.remove(field), MissingNode.getInstance());
    wanted.forEach(
        (key, value) -> {
          String old = stored.path(key).asText();
          boolean same =
              FORM.matcher(old).matches() && amount(key, old).compareTo(amount(key, value)) == 0;
          status.withObjectProperty(field).put(key, same ? old : value);
        });
  }

  private static BigDecimal amount(String key, String text) {
    checkArgument(
        FORM.matcher(text).matches(),
        "%s: \"%s\" is not a quantity such as 250, 100m or 1Gi",
        key,
        text);
    return new Quantity(text).getNumericalAmount();
  }

  private static String format(BigDecimal amount, boolean binary) {
    BigDecimal value = amount.stripTrailingZeros();
    if (value.scale() > 0) {
      return value.scale() > 3
          ? value.toPlainString()
          : value.movePointRight(3).toPlainString() + "m";
    }
    int steps =
        binary && value.signum() > 0
            ? Math.min(value.toBigInteger().getLowestSetBit() / 10, BINARY.size() - 1)
            : 0;
    return value.toBigInteger().shiftRight(10 * steps) + BINARY.get(steps);
  }
}
