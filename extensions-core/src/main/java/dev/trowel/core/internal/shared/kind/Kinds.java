package dev.trowel.core.internal.shared.kind;

import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;

/** Built-in kinds, read as JSON so that no field is lost. */
public final class Kinds {
  public static final ResourceKind<AnyObject> SECRETS = ResourceKind.untyped(Secret.class);
  public static final ResourceKind<AnyObject> CONFIG_MAPS = ResourceKind.untyped(ConfigMap.class);
  public static final ResourceKind<AnyObject> NAMESPACES = ResourceKind.untyped(Namespace.class);
  public static final ResourceKind<AnyObject> LEASES = ResourceKind.untyped(Lease.class);

  private Kinds() {}
}
