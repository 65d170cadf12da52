package dev.trowel.core.internal.shared.secret;

import dev.trowel.core.client.Writer;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An object's note of the Secret that has a finalizer for its sake. Without it, nothing would name
 * that Secret once {@code spec.secretRef} has changed. Write the note before the finalizer, and
 * replace it only after the finalizer is released, so that a crash loses neither.
 */
public final class ProtectedSecret {
  /** Its value is {@code namespace/name}. */
  public static final String ANNOTATION = "trowel.dev/protected-secret";

  private static final Pattern KEY = Pattern.compile("([a-z0-9][a-z0-9-]*)/([a-z0-9][a-z0-9.-]*)");

  private ProtectedSecret() {}

  /** The Secret that the object has noted; empty also if the note can name no Secret. */
  public static Optional<ObjectKey> notedOn(ApiObject owner) {
    return Optional.ofNullable(owner.annotations().get(ANNOTATION))
        .map(KEY::matcher)
        .filter(Matcher::matches)
        .map(parts -> new ObjectKey(parts.group(1), parts.group(2)));
  }

  /** Notes a Secret on an object, or removes the note if that is null. */
  public static void note(Writer<?> owner, @Nullable ObjectKey secret) {
    owner.setAnnotation(ANNOTATION, secret == null ? null : secret.toString());
  }
}
