package dev.trowel.webhook;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import dev.trowel.components.secrets.SignedCertificate;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** CAs that an API server trusts, or is to trust, with the current one first. */
record Bundle(List<X509Certificate> authorities) {
  static final Bundle EMPTY = new Bundle(List.of());

  private static final Base64.Encoder PEM_LINES = Base64.getMimeEncoder(64, new byte[] {'\n'});

  /** The CAs in some PEM. If that is damaged, nobody can trust them, and there are none. */
  static Bundle parse(byte[] pem) {
    try {
      return new Bundle(
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(pem))
              .stream()
              .map(X509Certificate.class::cast)
              .toList());
    } catch (CertificateException e) {
      return EMPTY;
    }
  }

  static Bundle parse(String pem) {
    return parse(pem.getBytes(US_ASCII));
  }

  Bundle plus(Bundle other) {
    return new Bundle(
        Stream.concat(authorities.stream(), other.authorities.stream()).distinct().toList());
  }

  Bundle minus(Bundle other) {
    return new Bundle(authorities.stream().filter(ca -> !other.authorities.contains(ca)).toList());
  }

  Bundle unexpiredAt(Instant now) {
    return new Bundle(authorities.stream().filter(ca -> now.isBefore(endOf(ca))).toList());
  }

  boolean trusts(SignedCertificate certificate) {
    return authorities.stream().anyMatch(ca -> signs(ca, certificate.chain().get(0)));
  }

  /** When the CA before the current one expires, if there is one. */
  Optional<Instant> endOfPrevious() {
    return authorities.stream().skip(1).findFirst().map(Bundle::endOf);
  }

  String pem() {
    return authorities.stream().map(Bundle::pemOf).collect(joining());
  }

  private static Instant endOf(X509Certificate ca) {
    return ca.getNotAfter().toInstant();
  }

  private static boolean signs(X509Certificate ca, X509Certificate certificate) {
    try {
      certificate.verify(ca.getPublicKey());
      return certificate.getIssuerX500Principal().equals(ca.getSubjectX500Principal());
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  private static String pemOf(X509Certificate ca) {
    try {
      return "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
          .formatted(PEM_LINES.encodeToString(ca.getEncoded()));
    } catch (CertificateEncodingException e) {
      throw new IllegalStateException("a CA that was read cannot be written", e);
    }
  }
}
