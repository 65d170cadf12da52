package dev.trowel.examples.dns;

import com.google.common.net.HostAndPort;
import dev.trowel.core.SecretData;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.function.Consumer;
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

  /**
   * Replaces the whole set in one update, so that no query finds it half changed.
   *
   * <p>A server ignores a CNAME beside records of any other type, and such records beside a CNAME,
   * and reports no error. So each update that adds records has a prerequisite that rules this out.
   */
  void replace(RecordSet set) throws IOException {
    Name owner = set.name();
    boolean applied;
    if (set.records().isEmpty()) {
      applied = replaceIf(set, update -> {});
    } else if (set.type() == Type.CNAME) {
      // No single prerequisite says "an alias already, or not in use".
      applied =
          replaceIf(set, update -> update.present(owner, Type.CNAME))
              || replaceIf(set, update -> update.absent(owner));
    } else {
      applied = replaceIf(set, update -> update.absent(owner, Type.CNAME));
    }
    if (!applied) {
      throw new ExtensionException(
          "%s has %s already: a CNAME cannot share its name with other records"
              .formatted(owner, set.type() == Type.CNAME ? "other records" : "a CNAME"),
          ErrorCode.RETRYABLE_CONFIGURATION_PROBLEM);
    }
  }

  /** Returns false, with nothing changed, if the prerequisite does not hold. */
  private boolean replaceIf(RecordSet set, Consumer<Update> prerequisite) throws IOException {
    Update update = new Update(name);
    prerequisite.accept(update);
    update.delete(set.name(), set.type());
    set.records().forEach(update::add);
    SimpleResolver resolver =
        new SimpleResolver(new InetSocketAddress(server.getHost(), server.getPort()));
    resolver.setTCP(true);
    resolver.setTSIGKey(key);
    Message answer = resolver.send(update);
    String refusal =
        "the DNS server answers the update of %s with %s"
            .formatted(set.name(), Rcode.string(answer.getRcode()));
    return switch (answer.getRcode()) {
      case Rcode.NOERROR -> {
        if (!answer.isVerified()) {
          throw new IOException("the DNS server's answer is not signed with the key");
        }
        yield true;
      }
      case Rcode.YXDOMAIN, Rcode.YXRRSET, Rcode.NXRRSET -> false;
      case Rcode.NOTAUTH ->
          throw new ExtensionException(
              refusal + "; check the key and the zone", ErrorCode.INFRA_UNAUTHENTICATED);
      case Rcode.REFUSED -> throw new ExtensionException(refusal, ErrorCode.INFRA_UNAUTHORIZED);
      default -> throw new IOException(refusal);
    };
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
