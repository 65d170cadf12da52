package dev.trowel.components;

import static java.util.stream.Collectors.toSet;

import dev.trowel.components.access.ShootAccess;
import dev.trowel.components.image.ImageVector;
import dev.trowel.components.internal.Owner;
import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.secrets.CaSpec;
import dev.trowel.components.secrets.CertificateSpec;
import dev.trowel.components.secrets.SecretsManager;
import dev.trowel.core.Context;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.options.Copyable;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.ExtensionResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an author has told {@link Components}, and the defaults. Only a fresh copy is changed. */
final class Declaration<R extends ExtensionResource<?, ?>> extends Copyable<Declaration<R>> {
  final String name;
  List<Renderer<? super R>> inSeed = List.of();
  List<Renderer<? super R>> inShoot = List.of();
  List<Component<R>> further = List.of();
  List<ShootAccess> accesses = List.of();
  List<CaSpec> authorities = List.of();
  List<String> servers = List.of();
  List<Function<? super R, CertificateSpec>> certificates = List.of();
  List<String> servedNamespaces = List.of();
  List<String> formerNames = List.of();
  List<String> formerManagedResources = List.of();
  List<String> formerAccessSecrets = List.of();
  @Nullable String identity;
  ImageVector images = ImageVector.empty();
  Consumer<SecretsManager.Builder> managerSettings = builder -> {};
  BiConsumer<R, Context> results = (resource, context) -> {};
  BiPredicate<? super R, Context> asleep =
      (resource, context) ->
          context.findCluster().filter(Cluster::isHibernationEnabled).isPresent();

  Declaration(String name) {
    this.name = name;
  }

  Components<R> changed(Consumer<Declaration<R>> change) {
    return new Components<>(copyWith(change));
  }

  /** All components, in the order in which they are applied. */
  List<Component<R>> components(R resource) {
    List<Component<R>> all = new ArrayList<>();
    if (!inSeed.isEmpty()) {
      all.add(joined(ManagedObjects.forSeed(stem(resource) + "-seed"), inSeed));
    }
    if (!inShoot.isEmpty()) {
      all.add(joined(ManagedObjects.forShoot(stem(resource) + "-shoot", name), inShoot));
    }
    all.addAll(further);
    return all;
  }

  List<CertificateSpec> certificates(R resource) {
    return Stream.concat(
            servers.stream().map(service -> server(service, resource)),
            certificates.stream().map(spec -> spec.apply(resource)))
        .toList();
  }

  /** The secrets manager's identity; empty if there is nothing for one to do. */
  Optional<String> identity(R resource) {
    boolean needed = !(authorities.isEmpty() && servers.isEmpty() && certificates.isEmpty());
    return Optional.ofNullable(identity == null && needed ? stem(resource) : identity);
  }

  /** The labels that tell this declaration's objects for one extension object from all others. */
  Owner owner(R resource) {

    return new Owner(
        stem(resource),
        formerNames.stream().map(former -> stem(former, resource)).collect(toSet()),
        Owner.idOf(resource));
  }

  /** The objects that a renderer returns, or an error that says whose renderer has failed. */
  static <R> List<? extends HasMetadata> render(
      ManagedObjects form, Renderer<? super R> renderer, R resource, Rendering rendering)
      throws Exception {
    List<? extends HasMetadata> objects = renderer.render(resource, rendering);
    if (objects == null || objects.stream().anyMatch(Objects::isNull)) {
      throw new ExtensionException(
          form
              + ": a renderer returned null, or a list with null; for no objects, return"
              + " List.of()");
    }
    return objects;
  }

  private CertificateSpec server(String service, R resource) {
    return CertificateSpec.server(service, "ca-" + stem(resource))
        .dnsNamesOfService(service, resource.namespace());
  }

  private String stem(R resource) {
    return stem(name, resource);
  }

  /** Where a runtime cluster is a seed too, the classes garden and seed share a namespace. */
  private String stem(String chosenName, R resource) {
    boolean garden = resource.extensionClass().equals(ExtensionClass.GARDEN);
    return "extension-" + chosenName + (garden ? "-garden" : "");
  }

  private Component<R> joined(ManagedObjects form, List<Renderer<? super R>> parts) {
    return Component.of(
        form,
        (resource, rendering) -> {
          List<HasMetadata> objects = new ArrayList<>();
          for (Renderer<? super R> part : parts) {
            objects.addAll(Declaration.<R>render(form, part, resource, rendering));
          }
          return objects;
        });
  }
}
