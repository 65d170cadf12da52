package dev.trowel.core.network;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.InetAddresses;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A range of IPv4 or IPv6 addresses. Immutable. {@link CidrChecks} checks a user's ranges. */
public final class Cidr {
  private static final Pattern FORM = Pattern.compile("([0-9a-fA-F:.]{2,45})/(0|[1-9]\\d{0,2})");
  private static final String MALFORMED = "must be a range such as 10.250.0.0/16";

  private final int addressBits;
  private final BigInteger first;
  private final int prefixLength;

  private Cidr(int addressBits, BigInteger first, int prefixLength) {
    this.addressBits = addressBits;
    this.first = first;
    this.prefixLength = prefixLength;
  }

  /**
   * Reads a range that is written with its first address.
   *
   * @throws IllegalArgumentException with a message that says what to write instead
   */
  public static Cidr parse(String text) {
    Cidr written = asWritten(text);
    checkArgument(
        written.equals(written.aligned()),
        "must start at the first address of its range, as %s does",
        written.aligned());
    return written;
  }

  /** Like {@link #parse}, but with any address of the range: 10.1.2.3/8 gives 10.0.0.0/8. */
  public static Cidr containing(String text) {
    return asWritten(text).aligned();
  }

  private static Cidr asWritten(String text) {
    Matcher parts = FORM.matcher(text);
    checkArgument(parts.matches() && InetAddresses.isInetAddress(parts.group(1)), MALFORMED);
    InetAddress address = InetAddresses.forString(parts.group(1));
    int bits = address instanceof Inet4Address ? 32 : 128;
    int length = Integer.parseInt(parts.group(2));
    // The JDK reads ::ffff:1.2.3.4 as IPv4, where the prefix would mean something else.
    checkArgument(length <= bits && text.contains(":") == (bits == 128), MALFORMED);
    return new Cidr(bits, InetAddresses.toBigInteger(address), length);
  }

  private Cidr aligned() {
    return new Cidr(addressBits, first.shiftRight(hostBits()).shiftLeft(hostBits()), prefixLength);
  }

  private int hostBits() {
    return addressBits - prefixLength;
  }

  /** Whether the range is IPv4, and not IPv6. */
  public boolean isIpv4() {
    return addressBits == 32;
  }

  /** The number after the slash. */
  public int prefixLength() {
    return prefixLength;
  }

  /** Whether each address of the other range is in this one. */
  public boolean contains(Cidr other) {
    return addressBits == other.addressBits
        && prefixLength <= other.prefixLength
        && first.shiftRight(hostBits()).equals(other.first.shiftRight(hostBits()));
  }

  /** Whether the ranges have an address in common. */
  public boolean overlaps(Cidr other) {
    return contains(other) || other.contains(this);
  }

  /** The range cut into equal parts, whose prefixes are longer by up to 16 bits. */
  public List<Cidr> split(int bits) {
    checkArgument(
        bits >= 0 && bits <= Math.min(16, hostBits()), "%s cannot be split by %s bits", this, bits);
    return IntStream.range(0, 1 << bits)
        .mapToObj(index -> BigInteger.valueOf(index).shiftLeft(hostBits() - bits))
        .map(offset -> new Cidr(addressBits, first.add(offset), prefixLength + bits))
        .toList();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Cidr that
        && addressBits == that.addressBits
        && prefixLength == that.prefixLength
        && first.equals(that.first);
  }

  @Override
  public int hashCode() {
    return first.hashCode() * 31 + prefixLength;
  }

  /** The usual, shortest form. */
  @Override
  public String toString() {
    InetAddress address =
        isIpv4()
            ? InetAddresses.fromIPv4BigInteger(first)
            : InetAddresses.fromIPv6BigInteger(first);
    return InetAddresses.toAddrString(address) + "/" + prefixLength;
  }
}
