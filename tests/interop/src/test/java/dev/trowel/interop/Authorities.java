package dev.trowel.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.SecretData;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.interop.landscape.Kind;
import java.io.ByteArrayInputStream;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The certificate authorities of the local provider and the descheduler in one control plane. */
record Authorities(ShootStory story) {
  /** Each CA, and the Deployment whose server certificate it signs. */
  static final Map<String, String> SERVERS =
      Map.of(
          "ca-provider-local-controlplane", "cloud-controller-manager",
          "ca-extension-descheduler", "descheduler");

  /** The certificates in the CA's Secrets. There are two in the middle of a rotation. */
  Set<Certificate> kept(String ca) {
    return certificatesIn(secrets("name=" + ca), "ca.crt");
  }

  Set<Certificate> trusted(String ca) {
    return certificatesIn(secrets("bundle-for=" + ca), "bundle.crt");
  }

  /** Checks that one certificate alone is kept and trusted for a CA, and that it has signed. */
  void assertSole(String ca, Certificate expected) {
    assertThat(kept(ca).size()).as("the number of certificates kept for %s", ca).isOne();
    assertThat(kept(ca)).as("the Secret of %s", ca).containsExactly(expected);
    assertThat(trusted(ca)).as("the bundle of %s", ca).containsExactly(expected);
    List<AnyObject> mounted =
        story
            .inSeed(Kind.DEPLOYMENT, SERVERS.get(ca))
            .json()
            .at("/spec/template")
            .findValuesAsText("secretName")
            .stream()
            .map(name -> story.inSeed(Kind.SECRET, name))
            .toList();
    assertThat(certificatesIn(mounted, "tls.crt"))
        .as("the server certificate of %s", SERVERS.get(ca))
        .singleElement()
        .satisfies(server -> server.verify(expected.getPublicKey()));
  }

  private List<AnyObject> secrets(String selector) {
    return story.seed().list(Kind.SECRET.in(story.namespace).labelled(selector));
  }

  private static Set<Certificate> certificatesIn(List<AnyObject> secrets, String key) {
    Set<Certificate> certificates = new HashSet<>();
    for (AnyObject secret : secrets) {
      try {
        byte[] pem = SecretData.of(secret).bytes(key);
        certificates.addAll(
            CertificateFactory.getInstance("X.509")
                .generateCertificates(new ByteArrayInputStream(pem)));
      } catch (CertificateException e) {
        throw new AssertionError(secret + " holds no certificates in " + key, e);
      }
    }
    return certificates;
  }
}
