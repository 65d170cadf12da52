package dev.trowel.core.internal.shared.manifest;

/** A file cannot be read as manifests. The message names the file, the line and the cause. */
public final class BadManifestException extends IllegalArgumentException {
  BadManifestException(String place, String cause) {
    super(place + ": " + cause);
  }
}
