package dev.trowel.core.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NetworkTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "10.0.0.0",
        "10.0.0/8",
        "10.0.0.0/33",
        "010.0.0.0/8",
        "10.0.0.0/08",
        "::/129",
        "cafe/8",
        "::ffff:10.0.0.0/8",
        "fe80::%eth0/64",
        "10.0.0.0/8\n",
        "10.0.0.0/-1"
      })
  void aMalformedRangeIsRefused(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Cidr.containing(text))
        .withMessageContaining("such as");
  }

  @Test
  void aRangeStartsAtItsFirstAddress() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Cidr.parse("10.1.2.3/8"))
        .withMessageContaining("10.0.0.0/8");
    assertThat(Cidr.containing("2001:DB8:0:0::7/32")).hasToString("2001:db8::/32");
    assertThat(Cidr.parse("0.0.0.0/0").overlaps(Cidr.parse("::/0"))).isFalse();
    assertThat(Cidr.parse("2001:db8::/32").split(1))
        .map(Cidr::toString)
        .containsExactly("2001:db8::/33", "2001:db8:8000::/33");
  }

  @Test
  void rangesRelateAsTheirIntervalsDo() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      int[] size = {1 << random.nextInt(9), 1 << random.nextInt(9)};
      int[] start = {random.nextInt(256) & -size[0], random.nextInt(256) & -size[1]};
      Cidr one =
          Cidr.parse("255.0.0." + start[0] + "/" + (32 - Integer.numberOfTrailingZeros(size[0])));
      Cidr other =
          Cidr.parse("255.0.0." + start[1] + "/" + (32 - Integer.numberOfTrailingZeros(size[1])));

      assertThat(one.contains(other))
          .isEqualTo(start[0] <= start[1] && start[1] + size[1] <= start[0] + size[0]);
      assertThat(one.overlaps(other))
          .isEqualTo(start[0] < start[1] + size[1] && start[1] < start[0] + size[0]);
    }
  }

  @Test
  void findingsNameBothFieldsAndAMalformedRangeOnlyOnce() {
    CidrChecks checks = new CidrChecks();
    CidrChecks.Range network = checks.range("vpc", "10.0.0.0/16").ipv4().prefixBetween(16, 28);
    CidrChecks.Range broken = checks.range("a", "ten").ipv4().within(network);
    checks
        .range("b", "10.0.0.0/8")
        .prefixBetween(16, 28)
        .within(network)
        .apartFrom(List.of(broken, network));
    checks.range("c", null).ipv4().within(network);
    checks.range("d", "fd00::/8").ipv4().within(broken);

    assertThat(checks.findings())
        .map(Object::toString)
        .containsExactly(
            "a: Invalid value: \"ten\": must be a range such as 10.250.0.0/16",
            "b: Invalid value: \"10.0.0.0/8\": must have a prefix from /16 to /28",
            "b: Invalid value: \"10.0.0.0/8\": must be within vpc (10.0.0.0/16)",
            "b: Invalid value: \"10.0.0.0/8\": must not overlap vpc (10.0.0.0/16)",
            "d: Invalid value: \"fd00::/8\": must be an IPv4 range");
  }

  @ParameterizedTest
  @CsvSource({
    "api.example.com,example.com.",
    "*.Shoot.example.com.,shoot.example.com",
    "example.com,example.com.",
    "myshoot.example.com,example.com.",
    "myexample.com,",
    "com,"
  })
  void aNameBelongsToItsNearestZone(String name, String zone) {
    List<String> zones = List.of("example.com.", "shoot.example.com", "EXAMPLE.com");
    assertThat(DnsZones.find(name, zones, domain -> domain).orElse(null)).isEqualTo(zone);
  }
}
