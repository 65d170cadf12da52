package dev.trowel.examples.local;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.InetAddresses;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A range of IPv4 addresses. */
record Cidr(int address, int prefixLength) {
  private static final Pattern FORM = Pattern.compile("(\\d{1,3}(?:\\.\\d{1,3}){3})/(\\d{1,2})");

  /** Raises an {@link IllegalArgumentException} that says what to write instead. */
  static Cidr parse(String text) {
    Matcher parts = FORM.matcher(text);
    checkArgument(
        parts.matches()
            && InetAddresses.isInetAddress(parts.group(1))
            && Integer.parseInt(parts.group(2)) <= 32,
        "must be an IPv4 range such as 10.250.0.0/16");
    int address = ByteBuffer.wrap(InetAddresses.forString(parts.group(1)).getAddress()).getInt();
    int length = Integer.parseInt(parts.group(2));
    Cidr cidr = new Cidr(address & (int) (-1L << (32 - length)), length);
    checkArgument(
        cidr.address == address, "must start at the first address of its range, as %s does", cidr);
    return cidr;
  }

  /** The range cut into 2^bits equal parts. */
  List<Cidr> split(int bits) {
    int length = prefixLength + bits;
    return IntStream.range(0, 1 << bits)
        .mapToObj(index -> new Cidr(address | (index << (32 - length)), length))
        .toList();
  }

  @Override
  public String toString() {
    return InetAddresses.fromInteger(address).getHostAddress() + "/" + prefixLength;
  }
}
