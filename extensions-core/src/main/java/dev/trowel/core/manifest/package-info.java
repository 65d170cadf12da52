/**
 * Reads Kubernetes manifests from YAML and JSON, as kubectl prints them and as people write them.
 */
@NullMarked
package dev.trowel.core.manifest;

import org.jspecify.annotations.NullMarked;
