package dev.trowel.components;

import static com.google.common.base.Preconditions.checkArgument;

import dev.trowel.components.secrets.CaSpec;
import dev.trowel.components.secrets.CertificateAuthority;
import dev.trowel.components.secrets.CertificateSpec;
import dev.trowel.components.secrets.SecretsManager;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The CAs and certificates of one reconcile. Until they are issued, it answers with placeholders.
 */
final class Certificates {
  private final Map<String, CaSpec> authoritySpecs = new LinkedHashMap<>();
  private final Map<String, CertificateSpec> specs = new LinkedHashMap<>();
  private final Map<String, CertificateAuthority> authorities = new HashMap<>();
  private final Map<String, String> secretNames = new HashMap<>();

  Certificates(List<CaSpec> cas, List<CertificateSpec> certificates) {
    for (CaSpec ca : cas) {
      checkArgument(
          authoritySpecs.put(ca.name(), ca) == null, "the CA %s is declared twice", ca.name());
    }
    certificates.forEach(spec -> authoritySpecs.computeIfAbsent(spec.ca(), CaSpec::named));
    for (CertificateSpec spec : certificates) {
      checkArgument(
          specs.put(spec.name(), spec) == null && !authoritySpecs.containsKey(spec.name()),
          "the name of the certificate %s is declared twice",
          spec.name());
    }
  }

  /** Checks the certificates that renderers have declared. */
  void check(List<Rendered> rendered) {
    Set<String> taken = new HashSet<>(specs.keySet());
    taken.addAll(authoritySpecs.keySet());
    for (Rendered each : rendered) {
      for (CertificateSpec spec : each.certificates()) {
        checkArgument(
            taken.add(spec.name()),
            "the name of the certificate %s is declared twice",
            spec.name());
        checkArgument(
            authoritySpecs.containsKey(spec.ca()),
            "the certificate %s needs the CA %s; declare that with Components.ca",
            spec.name(),
            spec.ca());
      }
    }
  }

  void issue(SecretsManager manager, List<Rendered> rendered) {
    authoritySpecs.forEach((name, spec) -> authorities.put(name, manager.ca(spec)));
    specs.forEach((name, spec) -> secretNames.put(name, manager.certificate(spec).secretName()));
    rendered.stream()
        .filter(each -> !each.provisional())
        .flatMap(each -> each.certificates().stream())
        .forEach(spec -> secretNames.put(spec.name(), manager.certificate(spec).secretName()));
  }

  String secretName(CertificateSpec ofRenderer) {
    return secretNames.getOrDefault(ofRenderer.name(), ofRenderer.name());
  }

  String secretName(String certificate) {
    checkArgument(
        specs.containsKey(certificate),
        "the certificate %s is not declared; there are %s",
        certificate,
        specs.keySet());
    return secretNames.getOrDefault(certificate, certificate);
  }

  String bundleSecretName(String name) {
    String ca = caOf(name);
    CertificateAuthority issued = authorities.get(ca);
    return issued == null ? ca + "-bundle" : issued.bundleSecretName();
  }

  String bundle(String name) {
    CertificateAuthority issued = authorities.get(caOf(name));
    return issued == null ? "" : issued.bundle();
  }

  private String caOf(String name) {
    CertificateSpec certificate = specs.get(name);
    checkArgument(
        certificate != null || authoritySpecs.containsKey(name),
        "%s is neither a declared certificate nor a CA; there are %s and %s",
        name,
        specs.keySet(),
        authoritySpecs.keySet());
    return certificate == null ? name : certificate.ca();
  }
}
