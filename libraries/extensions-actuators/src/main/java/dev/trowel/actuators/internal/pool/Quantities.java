package dev.trowel.actuators.internal.pool;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Spells quantities as Kubernetes does: {@code 1024Mi} is {@code 1Gi}, {@code 0.5} is {@code 500m}.
 */
public final class Quantities {
  private static final Pattern FORM =
      Pattern.compile(
          "([-+]?(?:\\d{1,40}(?:\\.\\d{0,40})?|\\.\\d{1,40}))([KMGTPE]i|[eE][-+]?\\d{1,2}|[numkMGTPE]?)");
  private static final List<String> BINARY = List.of("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei");
  private static final List<String> DECIMAL =
      List.of("n", "u", "m", "", "k", "M", "G", "T", "P", "E");
  private static final int FINEST = -9;

  private Quantities() {}

  /** Empty if the text is no quantity. */
  static Optional<String> canonical(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    BigDecimal value = value(parts);
    String suffix = parts.group(2);
    if (suffix.endsWith("i")) {
      return Optional.of(binary(value));
    }
    return Optional.of(
        staysAsWritten(new BigDecimal(parts.group(1)), value)
            ? text
            : decimal(value, DECIMAL.contains(suffix)));
  }

  /** The exact value; empty if the text is no quantity. */
  public static Optional<BigDecimal> value(String text) {
    return Optional.of(FORM.matcher(text)).filter(Matcher::matches).map(Quantities::value);
  }

  private static BigDecimal value(Matcher parts) {
    BigDecimal number = new BigDecimal(parts.group(1));
    String suffix = parts.group(2);
    if (suffix.endsWith("i")) {
      return number.multiply(BigDecimal.valueOf(1024).pow(BINARY.indexOf(suffix)));
    }
    return number.scaleByPowerOfTen(
        DECIMAL.contains(suffix)
            ? FINEST + 3 * DECIMAL.indexOf(suffix)
            : Integer.parseInt(suffix.substring(1)));
  }

  /**
   * Kubernetes leaves a text alone whose digits are already the right ones, as in {@code 1.250G}.
   */
  private static boolean staysAsWritten(BigDecimal number, BigDecimal value) {
    return number.abs().compareTo(BigDecimal.ONE) >= 0
        && number.precision() <= 18
        && value.scale() % 3 == 0
        && value.scale() <= -FINEST
        && !number.unscaledValue().toString().endsWith("000");
  }

  private static String binary(BigDecimal value) {
    if (value.signum() == 0
        || value.stripTrailingZeros().scale() > 0
        || value.abs().compareTo(BigDecimal.valueOf(1024)) < 0) {
      return decimal(value, true);
    }
    BigInteger whole = value.toBigInteger().min(BigInteger.valueOf(Long.MAX_VALUE));
    int power = Math.min(whole.getLowestSetBit() / 10, BINARY.size() - 1);
    return whole.shiftRight(10 * power) + BINARY.get(power);
  }

  private static String decimal(BigDecimal exact, boolean named) {
    BigDecimal value = exact.setScale(-FINEST, RoundingMode.UP).stripTrailingZeros();
    int exponent = 3 * Math.floorDiv(-value.scale(), 3);
    int unit = (exponent - FINEST) / 3;
    String digits = value.scaleByPowerOfTen(-exponent).toPlainString();
    return digits
        + (exponent == 0 || (named && unit < DECIMAL.size()) ? DECIMAL.get(unit) : "e" + exponent);
  }
}
