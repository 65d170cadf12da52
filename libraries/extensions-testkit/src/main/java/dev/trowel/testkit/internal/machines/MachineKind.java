package dev.trowel.testkit.internal.machines;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.internal.Crds;
import dev.trowel.testkit.internal.StandInKinds;
import java.util.List;
import java.util.Locale;

/** The kinds that machine-controller-manager works with. */
public enum MachineKind {
  DEPLOYMENT(own("MachineDeployment", "s")),
  SET(own("MachineSet", "s")),
  MACHINE(own("Machine", "s")),
  CLASS(own("MachineClass", "es")),
  SECRET(Kinds.SECRETS),
  /** The Deployment of machine-controller-manager itself. */
  MANAGER(StandInKinds.of("apps", "Deployment"));

  static final String MANAGER_NAME = "machine-controller-manager";
  public static final String FINALIZER = "machine.sapcloud.io/machine-controller-manager";
  public static final String SECRET_FINALIZER = "machine.sapcloud.io/machine-controller";

  @SuppressWarnings("ImmutableEnumChecker") // A kind does not change.
  public final ResourceKind<AnyObject> resource;

  MachineKind(ResourceKind<AnyObject> resource) {
    this.resource = resource;
  }

  /** Returns the kinds of the group {@code machine.sapcloud.io}, owners first. */
  public static List<MachineKind> custom() {
    return List.of(DEPLOYMENT, SET, MACHINE, CLASS);
  }

  public static void install(ApiClient api) {
    custom().forEach(kind -> Crds.install(api, kind.resource, false));
  }

  public Source<AnyObject> in(String namespace) {
    Source<AnyObject> all = Source.all(resource).in(namespace);
    return this == MANAGER ? all.where("metadata.name", MANAGER_NAME) : all;
  }

  public List<AnyObject> list(ApiClient api, String namespace) {
    return StandInKinds.list(api, resource, namespace);
  }

  private static ResourceKind<AnyObject> own(String kind, String pluralEnding) {
    return ResourceKind.untyped(
        "machine.sapcloud.io",
        "v1alpha1",
        kind,
        kind.toLowerCase(Locale.ROOT) + pluralEnding,
        true);
  }
}
