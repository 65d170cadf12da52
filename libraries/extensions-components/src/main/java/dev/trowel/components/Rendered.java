package dev.trowel.components;

import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.secrets.CertificateSpec;
import java.util.List;

/**
 * A component with the objects that its renderer has returned.
 *
 * @param usesCertificates whether the renderer has asked for a certificate or a bundle
 * @param certificates those that the renderer has declared itself
 * @param provisional whether it got a placeholder from {@link Rendering#applied}. Such objects and
 *     certificates are checked, but never written.
 */
record Rendered(
    Component<?> component,
    ManagedObjects objects,
    boolean usesCertificates,
    List<CertificateSpec> certificates,
    boolean provisional) {
  Rendered withObjects(ManagedObjects changed) {
    return new Rendered(component, changed, usesCertificates, certificates, provisional);
  }
}
