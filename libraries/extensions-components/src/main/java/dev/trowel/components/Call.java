package dev.trowel.components;

import static java.util.Comparator.comparing;

import com.google.common.collect.Lists;
import dev.trowel.components.access.ShootAccess;
import dev.trowel.components.internal.Owner;
import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.managed.ManagedResources;
import dev.trowel.components.secrets.CaRotation;
import dev.trowel.components.secrets.SecretsManager;
import dev.trowel.core.Context;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.ExtensionResource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What a declaration means for one extension object, in one call of the actuator. */
final class Call<R extends ExtensionResource<?, ?>> {
  final Declaration<R> declared;
  final R resource;
  final Context context;
  final Site site;
  final Owner owner;
  final ManagedResources managed;
  final List<Component<R>> components;
  final List<Component<R>> cleaners;
  final List<ShootAccess> accesses;
  private final String[] servedNamespaces;

  Call(Declaration<R> declared, R resource, Context context) {
    this.declared = declared;
    this.resource = resource;
    this.context = context;
    site = new Site(resource, context, declared.asleep.test(resource, context));
    owner = declared.owner(resource);
    managed = ManagedResources.in(context.seed(), site.namespace);
    String[] served = declared.servedNamespaces.toArray(String[]::new);
    servedNamespaces = served;
    List<Component<R>> all =
        declared.components(resource).stream()
            .filter(each -> site.hasShoot() || !each.form.isForShoot())
            .toList();
    components = all.stream().filter(each -> !each.cleaner).toList();
    cleaners = all.stream().filter(each -> each.cleaner).toList();
    accesses =
        site.hasShoot()
            ? declared.accesses.stream().map(each -> each.withServedNamespaces(served)).toList()
            : List.of();
  }

  /** The secrets manager's identity; empty if there is nothing for one to do. */
  Optional<String> identity() {
    return declared.identity(resource);
  }

  /** The declared certificates, not issued yet. */
  Certificates certificates() {
    return new Certificates(declared.authorities, declared.certificates(resource));
  }

  /** The names of all declared ManagedResources, those of the cleaners included. */
  List<String> managedResourceNames() {
    return Stream.concat(components.stream(), cleaners.stream()).map(it -> it.form.name()).toList();
  }

  /** Renders with placeholders for the values of applied objects. */
  List<Rendered> render(List<Component<R>> chosen, Certificates certificates) throws Exception {
    return render(chosen, certificates, new FirstStage(this));
  }

  /**
   * Runs the renderers in the order in which their components are applied, and checks their
   * objects. Nothing is written.
   */
  List<Rendered> render(List<Component<R>> chosen, Certificates certificates, FirstStage stage)
      throws Exception {
    List<Rendered> rendered = new ArrayList<>();
    List<ManagedObjects> all = Lists.transform(rendered, Rendered::objects);
    for (Component<R> each : chosen.stream().sorted(comparing(it -> !it.first)).toList()) {
      Rendering rendering =
          new Rendering(declared, site, certificates, stage, labelled(each.form), all);
      Rendered result =
          rendering.complete(
              each, Declaration.<R>render(each.form, each.renderer, resource, rendering));
      result.objects().checkNamespaces(site.namespace);
      if (each.first && result.usesCertificates()) {
        throw new ExtensionException(
            each.form + " is applied first, so its renderer cannot ask for certificates");
      }
      if (each.cleaner && (result.usesCertificates() || rendering.usedKubeconfig())) {
        throw new ExtensionException(
            each.form
                + " is a cleaner, so its renderer cannot ask for certificates or a kubeconfig");
      }
      rendered.add(result);
    }
    ManagedObjects.checkAll(all);
    certificates.check(rendered);
    return rendered;
  }

  /** Lists the certificates, if the declaration has an identity. */
  Optional<SecretsManager> secretsManager(CaRotation rotation) {
    return identity()
        .map(
            identity -> {
              SecretsManager.Builder builder =
                  SecretsManager.builder(context.seed(), site.namespace, identity);
              declared.managerSettings.accept(builder.rotation(rotation).ownedBy(owner));
              return builder.open();
            });
  }

  private ManagedObjects labelled(ManagedObjects form) {
    ManagedObjects result = form.withServedNamespaces(servedNamespaces);
    for (Map.Entry<String, String> label : owner.labels().entrySet()) {
      result = result.withLabel(label.getKey(), label.getValue());
    }
    return result;
  }
}
