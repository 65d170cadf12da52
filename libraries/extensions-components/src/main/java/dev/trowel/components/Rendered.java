package dev.trowel.components;

import dev.trowel.components.managed.ManagedObjects;

/**
 * A component with the objects that its renderer has returned.
 *
 * @param usesCertificates whether the renderer has asked for a certificate or a bundle
 */
record Rendered(Component<?> component, ManagedObjects objects, boolean usesCertificates) {}
