package dev.trowel.actuators.controlplane;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.components.Component;
import dev.trowel.components.Components;
import dev.trowel.components.Renderer;
import dev.trowel.components.Rendering;
import dev.trowel.components.access.ShootAccess;
import dev.trowel.components.image.ImageVector;
import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.secrets.CaSpec;
import dev.trowel.components.secrets.CertificateSpec;
import dev.trowel.components.secrets.SecretsManager;
import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.ControlPlane;
import dev.trowel.webhook.ShootWebhooks;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The actuator for ControlPlanes. It deploys a provider's parts of a shoot's control plane. It uses
 * the names and options of Gardener's generic actuator, so it can take over from a Go provider.
 * Immutable and thread-safe.
 *
 * <pre>{@code
 * ControlPlaneActuator.builder("provider-acme")
 *     .shootAccess("cloud-controller-manager")
 *     .inSeed((controlPlane, shoot) -> List.of(cloudController(shoot)))
 *     .storageClasses("acme/storage-classes.yaml")
 *     .build();
 * }</pre>
 */
public final class ControlPlaneActuator implements Actuator<ControlPlane> {
  /** The ManagedResource in which Go's generic actuator registers a provider's shoot webhooks. */
  private static final String WEBHOOKS = "extension-controlplane-shoot-webhooks";

  /** The stage of a deletion that follows the stages of all {@link ControlPlanePart}s. */
  private static final int LAST_STAGE = 3;

  private final Components<ControlPlane> declared;

  /** Has the parts that a predecessor may have left too, so that they go in the right order. */
  private final Components<ControlPlane> removed;

  private ControlPlaneActuator(Builder builder) {
    Components<ControlPlane> given = builder.common.formerManagedResources(WEBHOOKS);
    Components<ControlPlane> all =
        builder.common.scaledDownWhen(
            (controlPlane, context) ->
                Hibernation.of(controlPlane, context) == Hibernation.SCALED_DOWN);
    for (ControlPlanePart part : ControlPlanePart.values()) {
      Renderer<? super ControlPlane> renderer = builder.renderers.get(part);
      if (renderer == null) {
        given = given.formerManagedResources(part.managedResourceName());
        all = all.with(part.component((controlPlane, rendering) -> List.of()));
      } else {
        Component<ControlPlane> component = part.component(renderer);
        given = given.with(component);
        all =
            all.with(
                part == ControlPlanePart.CONFIGURATION
                    ? component.updatedBeforeDeletion()
                    : component);
      }
    }
    ShootWebhooks webhooks = builder.webhooks;
    if (webhooks != null) {
      given = given.with(webhooks.component());
      all = all.with(webhooks.<ControlPlane>component().deletedInStage(LAST_STAGE));
    }
    if (webhooks == null || !webhooks.managedResourceName().equals(WEBHOOKS)) {
      all =
          all.with(
              Component.<ControlPlane>of(
                      ManagedObjects.named(WEBHOOKS).withoutSecretPrefix(),
                      (controlPlane, rendering) -> List.of())
                  .deletedInMigration()
                  .deletedInStage(LAST_STAGE));
    }
    declared = given;
    removed = all;
  }

  /**
   * Returns a builder of the actuator.
   *
   * @param providerName such as {@code provider-aws}. The secrets manager's identity is {@code
   *     <providerName>-controlplane}.
   */
  public static Builder builder(String providerName) {
    return new Builder(providerName);
  }

  /**
   * Puts the shoot's webhooks in force, then writes the certificates, the access Secrets and the
   * parts. It waits for a part only before it deletes a certificate that its pods may still mount.
   * A part that is not given is removed, also if a Go predecessor has written it.
   *
   * <p>In hibernation, {@link Rendering#replicas} becomes 0 once {@code kube-apiserver} is scaled
   * down. While the API server still runs, the call succeeds and asks to be repeated.
   */
  @Override
  public void reconcile(ControlPlane controlPlane, Context context) throws Exception {
    Hibernation hibernation = Hibernation.of(controlPlane, context);
    declared
        .scaledDownWhen((resource, call) -> hibernation == Hibernation.SCALED_DOWN)
        .reconcile(controlPlane, context);
    if (hibernation == Hibernation.API_SERVER_STILL_UP) {
      context.set(ControlPlane.REQUEUE, true);
    }
  }

  /**
   * Updates the configuration, then deletes the shoot's parts and waits for them. The seed's parts,
   * the shoot's webhooks, the access Secrets and the certificates follow.
   */
  @Override
  public void delete(ControlPlane controlPlane, Context context) throws InterruptedException {
    removed.delete(controlPlane, context);
  }

  /** Deletes without waiting. */
  @Override
  public void forceDelete(ControlPlane controlPlane, Context context) throws InterruptedException {
    removed.forceDelete(controlPlane, context);
  }

  /**
   * Works like a deletion, but the certificates and the shoot's objects stay. The shoot's webhooks
   * are removed, since they point to this seed.
   */
  @Override
  public void migrate(ControlPlane controlPlane, Context context) throws InterruptedException {
    removed.migrate(controlPlane, context);
  }

  /** Collects what a provider deploys. Each part is optional, and can be given once. */
  public static final class Builder {
    private final String identity;
    private final Map<ControlPlanePart, Renderer<? super ControlPlane>> renderers =
        new EnumMap<>(ControlPlanePart.class);
    private Components<ControlPlane> common;
    private @Nullable ShootWebhooks webhooks;

    private Builder(String providerName) {
      identity = providerName + "-controlplane";
      common = Components.<ControlPlane>named(providerName).identity(identity);
    }

    /**
     * Sets the ConfigMaps and Secrets in the seed that the other parts use. {@link
     * Rendering#rollWithConfigMap} sees them before they are stored. They are written once more
     * before a deletion, so this renderer should not ask for certificates.
     */
    @CanIgnoreReturnValue
    public Builder configuration(Renderer<? super ControlPlane> renderer) {
      return part(ControlPlanePart.CONFIGURATION, renderer);
    }

    /** Sets the controllers in the seed, such as the cloud-controller-manager. */
    @CanIgnoreReturnValue
    public Builder inSeed(Renderer<? super ControlPlane> renderer) {
      return part(ControlPlanePart.SEED, renderer);
    }

    /** Sets the shoot's objects, such as the controllers' rights and a CSI driver's DaemonSet. */
    @CanIgnoreReturnValue
    public Builder inShoot(Renderer<? super ControlPlane> renderer) {
      return part(ControlPlanePart.SHOOT, renderer);
    }

    /** Sets the shoot's objects from a YAML file on the class path, which is read at once. */
    @CanIgnoreReturnValue
    public Builder inShoot(String resource) {
      return inShoot(fixed(resource));
    }

    /** Sets the shoot's CRDs. They are deleted while all controllers still run. */
    @CanIgnoreReturnValue
    public Builder shootCrds(Renderer<? super ControlPlane> renderer) {
      return part(ControlPlanePart.SHOOT_CRDS, renderer);
    }

    /** Sets the shoot's CRDs from a YAML file on the class path, which is read at once. */
    @CanIgnoreReturnValue
    public Builder shootCrds(String resource) {
      return shootCrds(fixed(resource));
    }

    /** Sets the shoot's storage classes. Annotations that others give them are removed. */
    @CanIgnoreReturnValue
    public Builder storageClasses(Renderer<? super ControlPlane> renderer) {
      return part(ControlPlanePart.STORAGE_CLASSES, renderer);
    }

    /** Sets the storage classes from a YAML file on the class path, which is read at once. */
    @CanIgnoreReturnValue
    public Builder storageClasses(String resource) {
      return storageClasses(fixed(resource));
    }

    /** Sets the webhooks that the shoot calls. Give the same instance to the runner. */
    @CanIgnoreReturnValue
    public Builder shootWebhooks(ShootWebhooks inShoots) {
      webhooks = requireNonNull(inShoots);
      return this;
    }

    /** Sets the images that {@link Rendering#image} chooses from. */
    @CanIgnoreReturnValue
    public Builder images(ImageVector vector) {
      common = common.images(vector);
      return this;
    }

    /** Keeps a token of the ServiceAccount {@code kube-system/<name>} of the shoot in the seed. */
    @CanIgnoreReturnValue
    public Builder shootAccess(String name) {
      return shootAccess(ShootAccess.named(name));
    }

    /** Keeps an access Secret with options. */
    @CanIgnoreReturnValue
    public Builder shootAccess(ShootAccess access) {
      common = common.shootAccess(access);
      return this;
    }

    /** Removes the access Secrets with these names that a predecessor has left. */
    @CanIgnoreReturnValue
    public Builder formerShootAccess(String... names) {
      common = common.formerShootAccess(names);
      return this;
    }

    /** Takes over everything that was deployed under an earlier provider name. */
    @CanIgnoreReturnValue
    public Builder formerlyNamed(String providerName) {
      common = common.formerlyNamed(providerName);
      return this;
    }

    /** Allows objects in these namespaces of the shoot; see {@link Components#servedNamespaces}. */
    @CanIgnoreReturnValue
    public Builder servedNamespaces(String... namespaces) {
      common = common.servedNamespaces(namespaces);
      return this;
    }

    /**
     * Keeps the certificate {@code <service>-server} for a Service in the seed, as Go providers do:
     * it is signed by {@code ca-<providerName>-controlplane}, and its Secret has no {@code ca.crt}.
     */
    @CanIgnoreReturnValue
    public Builder serverCertificate(String service) {
      CertificateSpec spec =
          CertificateSpec.server(service + "-server", "ca-" + identity)
              .commonName(service)
              .withoutCaCertificate();
      return certificate(controlPlane -> spec.dnsNamesOfService(service, controlPlane.namespace()));
    }

    /** Keeps any certificate. Its CA is kept too, with the defaults unless {@link #ca} has it. */
    @CanIgnoreReturnValue
    public Builder certificate(Function<? super ControlPlane, CertificateSpec> spec) {
      common = common.certificate(spec);
      return this;
    }

    /** Keeps a CA. */
    @CanIgnoreReturnValue
    public Builder ca(CaSpec spec) {
      common = common.ca(spec);
      return this;
    }

    /** Changes the secrets manager's settings in each reconcile, such as its clock or its keys. */
    @CanIgnoreReturnValue
    public Builder secretsManager(Consumer<SecretsManager.Builder> settings) {
      common = common.secretsManager(settings);
      return this;
    }

    /** Builds the actuator. Later changes to this builder do not affect it. */
    public ControlPlaneActuator build() {
      return new ControlPlaneActuator(this);
    }

    @CanIgnoreReturnValue
    private Builder part(ControlPlanePart part, Renderer<? super ControlPlane> renderer) {
      checkArgument(
          renderers.putIfAbsent(part, requireNonNull(renderer)) == null,
          "%s has a renderer already; return all its objects from one",
          part.managedResourceName());
      return this;
    }

    private static Renderer<ControlPlane> fixed(String resource) {
      List<AnyObject> objects = ManagedObjects.named("file").withYaml(resource).objects();
      return (controlPlane, rendering) -> objects;
    }
  }
}
