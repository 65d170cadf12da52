package dev.trowel.components.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Shoot;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.CertPathValidator;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Small keys, rotations, and a judge of certificates that shares no code with the product. */
final class Fixtures {
  private static final List<KeyPair> KEYS = Stream.generate(Fixtures::smallKey).limit(7).toList();
  private static final AtomicInteger NEXT = new AtomicInteger();

  private Fixtures() {}

  static KeyPair key() {
    return KEYS.get(NEXT.getAndIncrement() % KEYS.size());
  }

  static CaRotation rotation(String phase, Instant initiated) {
    return rotation(Json.tree(Map.of("phase", phase, "lastInitiationTime", initiated.toString())));
  }

  static CaRotation rotation(JsonNode status) {
    return CaRotation.of(
        Json.read(
            """
            {"metadata": {"namespace": "garden-dev", "name": "one"},
             "status": {"credentials": {"rotation": {"certificateAuthorities": %s}}}}\
            """
                .formatted(status),
            Shoot.class));
  }

  static List<X509Certificate> certificates(String pem) {
    try {
      return CertificateFactory.getInstance("X.509")
          .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))
          .stream()
          .map(X509Certificate.class::cast)
          .toList();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  static boolean verifies(SignedCertificate certificate, String bundle, Instant at)
      throws GeneralSecurityException {
    PKIXParameters trust =
        new PKIXParameters(
            certificates(bundle).stream().map(ca -> new TrustAnchor(ca, null)).collect(toSet()));
    trust.setRevocationEnabled(false);
    trust.setDate(Date.from(at));
    try {
      CertPathValidator.getInstance("PKIX")
          .validate(
              CertificateFactory.getInstance("X.509")
                  .generateCertPath(certificate.chain().subList(0, 1)),
              trust);
      return true;
    } catch (CertPathValidatorException e) {
      return false;
    }
  }

  static String subject(X509Certificate certificate) {
    return certificate.getSubjectX500Principal().getName().replace("CN=", "");
  }

  static String issuer(SignedCertificate certificate) {
    return certificate.chain().get(0).getIssuerX500Principal().getName().replace("CN=", "");
  }

  private static KeyPair smallKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(1024);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }
}
