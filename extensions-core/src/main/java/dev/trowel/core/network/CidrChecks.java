package dev.trowel.core.network;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.FieldError;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Collects what is wrong with the address ranges of a configuration. A malformed range is reported
 * once; it and an absent one pass all further checks. Not thread-safe.
 *
 * <pre>{@code
 * CidrChecks checks = new CidrChecks();
 * CidrChecks.Range network = checks.range("networks.vpc.cidr", config.cidr()).ipv4();
 * checks.range("networks.workers", config.workers()).within(network);
 * return checks.findings();
 * }</pre>
 */
public final class CidrChecks {
  private final List<FieldError> findings = new ArrayList<>();

  /** Starts with no findings. */
  public CidrChecks() {}

  /** Reads the range in a field, as {@link Cidr#parse} does. */
  public Range range(String field, @Nullable String text) {
    try {
      return new Range(field, text == null ? null : Cidr.parse(text));
    } catch (IllegalArgumentException e) {
      findings.add(FieldError.invalid(field, text, String.valueOf(e.getMessage())));
      return new Range(field, null);
    }
  }

  /** The findings so far, in the order of the checks. */
  public List<FieldError> findings() {
    return List.copyOf(findings);
  }

  /** A field's range. A check that fails adds a finding for this field. */
  public final class Range {
    private final String field;
    private final @Nullable Cidr cidr;

    private Range(String field, @Nullable Cidr cidr) {
      this.field = field;
      this.cidr = cidr;
    }

    /** Requires an IPv4 range. */
    @CanIgnoreReturnValue
    public Range ipv4() {
      return require(Cidr::isIpv4, "must be an IPv4 range");
    }

    /** Requires a prefix length within these bounds, both included. */
    @CanIgnoreReturnValue
    public Range prefixBetween(int shortest, int longest) {
      return require(
          own -> own.prefixLength() >= shortest && own.prefixLength() <= longest,
          "must have a prefix from /%s to /%s".formatted(shortest, longest));
    }

    /** Requires that the other range contains this one. */
    @CanIgnoreReturnValue
    public Range within(Range other) {
      return require(
          own -> other.cidr == null || other.cidr.contains(own), "must be within " + other);
    }

    /** Requires that this range overlaps none of the others. */
    @CanIgnoreReturnValue
    public Range apartFrom(List<Range> others) {
      for (Range other : others) {
        require(
            own -> other.cidr == null || !other.cidr.overlaps(own), "must not overlap " + other);
      }
      return this;
    }

    @CanIgnoreReturnValue
    private Range require(Predicate<Cidr> rule, String detail) {
      if (cidr != null && !rule.test(cidr)) {
        findings.add(FieldError.invalid(field, cidr.toString(), detail));
      }
      return this;
    }

    @Override
    public String toString() {
      return field + " (" + cidr + ")";
    }
  }
}
