package dev.trowel.examples.dns;

import com.google.common.net.HostAndPort;
import dev.trowel.core.SecretData;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.function.Function;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.SimpleResolver;
import org.xbill.DNS.TSIG;
import org.xbill.DNS.Type;
import org.xbill.DNS.Update;

/** A zone on a server that takes dynamic updates (RFC 2136), and the key that signs them. */
record Zone(Name name, HostAndPort server, TSIG key) {
  /**
   * Reads {@code Zone}, {@code Server}, {@code TSIGKeyName}, {@code TSIGSecret} and, if present,
   * {@code TSIGSecretAlgorithm}.
   */
  static Zone of(SecretData secret) {
    Name algorithm =
        secret.keys().contains("TSIGSecretAlgorithm")
            ? read(secret, "TSIGSecretAlgorithm", "such as hmac-sha256", TSIG::algorithmToName)
            : TSIG.HMAC_SHA256;
    Name keyName = read(secret, "TSIGKeyName", "a domain name", RecordSet::parse);
    return new Zone(
        read(secret, "Zone", "a domain name", RecordSet::parse),
        read(
            secret,
            "Server",
            "host or host:port",
            text -> HostAndPort.fromString(text).withDefaultPort(53)),
        read(
            secret,
            "TSIGSecret",
            "base64 text",
            text -> new TSIG(algorithm, keyName, Base64.getDecoder().decode(text))));
  }

  boolean holds(RecordSet set) {
    return set.name().subdomain(name);
  }

  /** Replaces the whole set in one update, so that no query finds it half changed. */
  void replace(RecordSet set) throws IOException {
    Update update = new Update(name);
    update.delete(set.name(), set.type());
    set.records().forEach(update::add);
    // A server drops a record that would clash with a CNAME, or replaces the other, and reports no
    // error.
    if (!set.records().isEmpty()) {
      RecordSet.TYPES.stream()
          .map(Type::value)
          .filter(other -> (other == Type.CNAME) != (set.type() == Type.CNAME))
          .forEach(other -> update.absent(set.name(), other));
    }
    SimpleResolver resolver =
        new SimpleResolver(new InetSocketAddress(server.getHost(), server.getPort()));
    resolver.setTCP(true);
    resolver.setTSIGKey(key);
    Message answer = resolver.send(update);
    String refusal =
        "the DNS server answers the update of %s with %s"
            .formatted(set.name(), Rcode.string(answer.getRcode()));
    switch (answer.getRcode()) {
      case Rcode.NOERROR -> {
        if (!answer.isVerified()) {
          throw new IOException("the DNS server's answer is not signed with the key");
        }
      }
      case Rcode.NOTAUTH ->
          throw new ExtensionException(
              refusal + "; check the key and the zone", ErrorCode.INFRA_UNAUTHENTICATED);
      case Rcode.REFUSED -> throw new ExtensionException(refusal, ErrorCode.INFRA_UNAUTHORIZED);
      case Rcode.YXRRSET ->
          throw new ExtensionException(
              refusal + ": a CNAME cannot share its name with other records",
              ErrorCode.RETRYABLE_CONFIGURATION_PROBLEM);
      default -> throw new IOException(refusal);
    }
  }

  /** The parser's own message would show the value. */
  private static <T> T read(
      SecretData secret, String key, String form, Function<String, T> parser) {
    try {
      return parser.apply(secret.text(key));
    } catch (IllegalArgumentException e) {
      throw new ExtensionException(
          "%s: data.%s: must be %s".formatted(secret, key, form), ErrorCode.CONFIGURATION_PROBLEM);
    }
  }
}
