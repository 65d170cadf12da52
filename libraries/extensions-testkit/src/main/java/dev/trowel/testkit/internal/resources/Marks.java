package dev.trowel.testkit.internal.resources;

import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.resource.ApiObject;
import java.util.Set;

/** The labels and annotations that Gardener's resource manager and gardenlet act on. */
public final class Marks {
  static final String PREFIX = "resources.gardener.cloud/";
  public static final String ORIGIN = PREFIX + "origin";
  static final String REFERENCE = "reference." + PREFIX;

  private Marks() {}

  /** Whether the resource manager's annotation of this name is switched on. */
  public static boolean has(ApiObject object, String annotation) {
    return Annotations.isTrue(object, PREFIX + annotation);
  }

  public static boolean isCollectable(ApiObject object) {
    return Set.of("Secret", "ConfigMap").contains(object.getKind())
        && "true".equals(object.labels().get(PREFIX + "garbage-collectable-reference"));
  }

  public static boolean isAccessSecret(ApiObject secret) {
    return "token-requestor".equals(secret.labels().get(PREFIX + "purpose"))
        && "shoot".equals(secret.labels().get(PREFIX + "class"));
  }

  public static boolean isPersistent(ApiObject secret) {
    return "true".equals(secret.labels().get("persist"));
  }

  /** Whether a Secret's labels show it to be an extension's, and not the gardenlet's. */
  public static boolean isGenerated(ApiObject secret) {
    return isAccessSecret(secret)
        || isPersistent(secret)
        || "secrets-manager".equals(secret.labels().get("managed-by"));
  }

  /** A ManagedResource's class; empty for the shoot. */
  public static String classOf(ApiObject managedResource) {
    return managedResource.field(String.class, "spec", "class").orElse("");
  }
}
