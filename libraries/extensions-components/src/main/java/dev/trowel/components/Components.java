package dev.trowel.components;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.components.access.ShootAccess;
import dev.trowel.components.image.ImageVector;
import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.secrets.CaSpec;
import dev.trowel.components.secrets.CertificateSpec;
import dev.trowel.components.secrets.SecretsManager;
import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.AnyObject;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An actuator for an extension that deploys objects to the seed and the shoot. You declare the
 * objects, and it reconciles, deletes, migrates and restores them. Immutable and thread-safe; each
 * declaring method returns a copy.
 *
 * <pre>{@code
 * Components.<Extension>named("acme")
 *     .shootAccess("acme")
 *     .serverCertificate("acme")
 *     .inSeed((extension, shoot) -> List.of(deployment(shoot)))
 *     .inShoot("acme/rbac.yaml");
 * }</pre>
 *
 * <p>Everything that it writes is labelled with its name and the extension object. By the labels it
 * removes what a later version no longer declares, and leaves other extensions' objects alone. Two
 * declarations for one extension object therefore need two names.
 *
 * <p>An object of the class {@code seed} or {@code garden} has no Cluster and no shoot. For such an
 * object, the shoot's components and the access Secrets are left out.
 */
@CheckReturnValue
public final class Components<R extends ExtensionResource<?, ?>> implements Actuator<R> {
  /** Short enough for every name that is made from it to fit into a label. */
  private static final Pattern NAME = Pattern.compile("[a-z0-9]([-a-z0-9]{0,34}[a-z0-9])?");

  private final Declaration<R> declared;

  Components(Declaration<R> declared) {
    this.declared = declared;
  }

  /**
   * Starts a declaration. The name gives the ManagedResources {@code extension-<name>-seed} and
   * {@code extension-<name>-shoot}, the CA {@code ca-extension-<name>}, and the secrets manager's
   * identity {@code extension-<name>}. For the class {@code garden}, {@code -garden} follows it.
   */
  public static <R extends ExtensionResource<?, ?>> Components<R> named(String name) {
    return new Components<>(new Declaration<>(checked(name)));
  }

  /** Adds objects to the seed's ManagedResource. */
  public Components<R> inSeed(Renderer<? super R> renderer) {
    return declared.changed(copy -> copy.inSeed = plus(copy.inSeed, renderer));
  }

  /**
   * Adds the objects of a YAML file on the class path, which is read at once, to the seed's
   * ManagedResource.
   */
  public Components<R> inSeed(String resource) {
    return inSeed(fixed(resource));
  }

  /** Adds objects to the shoot's ManagedResource. */
  public Components<R> inShoot(Renderer<? super R> renderer) {
    return declared.changed(copy -> copy.inShoot = plus(copy.inShoot, renderer));
  }

  /**
   * Adds the objects of a YAML file on the class path, which is read at once, to the shoot's
   * ManagedResource.
   */
  public Components<R> inShoot(String resource) {
    return inShoot(fixed(resource));
  }

  /**
   * Adds a further ManagedResource. Such components are rendered and applied last, in the order in
   * which they were added.
   */
  public Components<R> with(Component<R> component) {
    return declared.changed(copy -> copy.further = plus(copy.further, component));
  }

  /**
   * Sets the provider status, results or conditions through the context. It is called at the end of
   * each successful reconcile or restore, also in hibernation. Several are called in the order in
   * which they were added.
   */
  public Components<R> results(BiConsumer<? super R, Context> report) {
    return declared.changed(copy -> copy.results = copy.results.andThen(report));
  }

  /** Sets the images that {@link Rendering#image} chooses from. */
  public Components<R> images(ImageVector vector) {
    return declared.changed(copy -> copy.images = requireNonNull(vector));
  }

  /** Keeps a token of the ServiceAccount {@code kube-system/<name>} of the shoot in the seed. */
  public Components<R> shootAccess(String name) {
    return shootAccess(ShootAccess.named(name));
  }

  /** Keeps an access Secret with options. */
  public Components<R> shootAccess(ShootAccess access) {
    checkArgument(
        declared.accesses.stream().noneMatch(it -> it.secretName().equals(access.secretName())),
        "%s is declared twice",
        access.secretName());
    return declared.changed(copy -> copy.accesses = plus(copy.accesses, access));
  }

  /** Keeps a certificate, named after a Service in the seed and valid for its DNS names. */
  public Components<R> serverCertificate(String service) {
    return declared.changed(copy -> copy.servers = plus(copy.servers, service));
  }

  /** Keeps any certificate. Its CA is kept too, with the defaults unless {@link #ca} has it. */
  public Components<R> certificate(Function<? super R, CertificateSpec> spec) {
    return declared.changed(copy -> copy.certificates = plus(copy.certificates, spec));
  }

  /** Keeps a CA. */
  public Components<R> ca(CaSpec spec) {
    return declared.changed(copy -> copy.authorities = plus(copy.authorities, spec));
  }

  /**
   * Chooses the secrets manager's identity, for example to take over from a Go predecessor. Every
   * Secret of the identity that is not declared here is deleted.
   */
  public Components<R> identity(String identity) {
    return declared.changed(copy -> copy.identity = requireNonNull(identity));
  }

  /**
   * Allows objects and target Secrets in these namespaces of the shoot; see {@link
   * ManagedObjects#withServedNamespaces}.
   */
  public Components<R> servedNamespaces(String... namespaces) {
    return declared.changed(
        copy -> copy.servedNamespaces = plusAll(copy.servedNamespaces, List.of(namespaces)));
  }

  /** Takes over everything that was declared under an earlier {@linkplain #named name}. */
  public Components<R> formerlyNamed(String name) {
    return declared.changed(copy -> copy.formerNames = plus(copy.formerNames, checked(name)));
  }

  /**
   * Removes the ManagedResources with these names that a predecessor, such as a Go extension, has
   * left. Objects that are declared here stay, and so do CustomResourceDefinitions.
   */
  public Components<R> formerManagedResources(String... names) {
    List<String> valid = Stream.of(names).map(name -> ManagedObjects.named(name).name()).toList();
    return declared.changed(
        copy -> copy.formerManagedResources = plusAll(copy.formerManagedResources, valid));
  }

  /** Removes the access Secrets with these names that a predecessor has left. */
  public Components<R> formerShootAccess(String... names) {
    List<String> secrets = Stream.of(names).map(it -> ShootAccess.named(it).secretName()).toList();
    return declared.changed(
        copy -> copy.formerAccessSecrets = plusAll(copy.formerAccessSecrets, secrets));
  }

  /** Changes the secrets manager's settings in each reconcile, such as its clock or its keys. */
  public Components<R> secretsManager(Consumer<SecretsManager.Builder> settings) {
    return declared.changed(copy -> copy.managerSettings = copy.managerSettings.andThen(settings));
  }

  /**
   * Says when the shoot's control plane counts as scaled down; by default, when hibernation is
   * enabled. Then {@link Rendering#replicas} is 0, and no operation waits for a ManagedResource of
   * the shoot, since the shoot's resource manager does not run. The rule is asked once in a call.
   */
  public Components<R> scaledDownWhen(BiPredicate<? super R, Context> rule) {
    return declared.changed(copy -> copy.asleep = requireNonNull(rule));
  }

  /**
   * Renders and checks everything before the first write. Then it writes the certificates, the
   * access Secrets and the ManagedResources, and waits until the seed's objects are healthy and the
   * shoot's are applied. Next it removes what is no longer declared. Old certificates are deleted
   * last, once the seed's workloads have rolled.
   */
  @Override
  public void reconcile(R resource, Context context) throws Exception {
    new Installation<>(new Call<>(declared, resource, context)).deploy();
    declared.results.accept(resource, context);
  }

  /**
   * Deletes the ManagedResources {@linkplain Component#deletedInStage stage by stage}, runs the
   * {@linkplain Component#onlyDuringDeletion cleaners}, and then deletes the access Secrets and the
   * certificates. A bad config cannot block it.
   */
  @Override
  public void delete(R resource, Context context) throws InterruptedException {
    new Removal<>(new Call<>(declared, resource, context), Removal.Kind.DELETE).remove();
  }

  /** Deletes without waiting. */
  @Override
  public void forceDelete(R resource, Context context) throws InterruptedException {
    new Removal<>(new Call<>(declared, resource, context), Removal.Kind.FORCE_DELETE).remove();
  }

  /**
   * Works like a deletion, but the shoot keeps its objects, and the gardenlet carries the CAs to
   * the new seed.
   */
  @Override
  public void migrate(R resource, Context context) throws InterruptedException {
    new Removal<>(new Call<>(declared, resource, context), Removal.Kind.MIGRATE).remove();
  }

  private static String checked(String name) {
    checkArgument(
        NAME.matcher(name).matches(),
        "\"%s\" cannot name components: use at most 36 lower-case letters, digits and -",
        name);
    return name;
  }

  private Renderer<R> fixed(String file) {
    List<AnyObject> objects = Rendering.read(file);
    return (resource, rendering) -> objects;
  }

  private static <E> List<E> plus(List<E> list, E element) {
    return plusAll(list, List.of(element));
  }

  private static <E> List<E> plusAll(List<E> list, List<E> elements) {
    return Stream.concat(list.stream(), elements.stream()).toList();
  }
}
