package dev.trowel.components;

import dev.trowel.components.access.ShootAccess;
import dev.trowel.components.image.ImageVector;
import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.secrets.CaSpec;
import dev.trowel.components.secrets.CertificateSpec;
import dev.trowel.components.secrets.SecretsManager;
import dev.trowel.core.Context;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.ExtensionResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an author has told {@link Components}, and the defaults. Only a fresh copy is changed. */
final class Declaration<R extends ExtensionResource<?, ?>> {
  final String name;
  final List<Renderer<? super R>> inSeed = new ArrayList<>();
  final List<Renderer<? super R>> inShoot = new ArrayList<>();
  final List<Component<R>> further = new ArrayList<>();
  final List<ShootAccess> accesses = new ArrayList<>();
  final List<CaSpec> authorities = new ArrayList<>();
  final List<String> servers = new ArrayList<>();
  final List<Function<? super R, CertificateSpec>> certificates = new ArrayList<>();
  @Nullable String identity;
  ImageVector images = ImageVector.empty();
  Consumer<SecretsManager.Builder> managerSettings = builder -> {};
  BiPredicate<? super R, Context> asleep =
      (resource, context) ->
          context.findCluster().filter(Cluster::isHibernationEnabled).isPresent();

  Declaration(String name) {
    this.name = name;
  }

  Declaration<R> copy() {
    Declaration<R> copy = new Declaration<>(name);
    copy.inSeed.addAll(inSeed);
    copy.inShoot.addAll(inShoot);
    copy.further.addAll(further);
    copy.accesses.addAll(accesses);
    copy.authorities.addAll(authorities);
    copy.servers.addAll(servers);
    copy.certificates.addAll(certificates);
    copy.identity = identity;
    copy.images = images;
    copy.managerSettings = managerSettings;
    copy.asleep = asleep;
    return copy;
  }

  /** All components, in the order in which they are applied. */
  List<Component<R>> components(R resource) {
    List<Component<R>> all = new ArrayList<>();
    if (!inSeed.isEmpty()) {
      all.add(Component.of(ManagedObjects.forSeed(stem(resource) + "-seed"), joined(inSeed)));
    }
    if (!inShoot.isEmpty()) {
      all.add(
          Component.of(ManagedObjects.forShoot(stem(resource) + "-shoot", name), joined(inShoot)));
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

  private CertificateSpec server(String service, R resource) {
    return CertificateSpec.server(service, "ca-" + stem(resource))
        .dnsNamesOfService(service, resource.namespace());
  }

  /** Where a runtime cluster is a seed too, the classes garden and seed share a namespace. */
  private String stem(R resource) {
    boolean garden = resource.extensionClass().equals(ExtensionClass.GARDEN);
    return "extension-" + name + (garden ? "-garden" : "");
  }

  private Renderer<R> joined(List<Renderer<? super R>> parts) {
    return (resource, rendering) -> {
      List<HasMetadata> objects = new ArrayList<>();
      for (Renderer<? super R> part : parts) {
        objects.addAll(part.render(resource, rendering));
      }
      return objects;
    };
  }
}
