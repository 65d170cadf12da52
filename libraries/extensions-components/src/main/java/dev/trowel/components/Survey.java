package dev.trowel.components;

import com.google.common.collect.Lists;
import dev.trowel.components.access.ShootAccess;
import dev.trowel.components.internal.Owner;
import dev.trowel.components.managed.ManagedResource;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Source;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Reads what exists of a declaration in the seed, whether or not it is still declared. This covers
 * each object with its owner labels, and each object without owner labels that has one of its
 * names.
 */
final class Survey {
  private static final String IDENTITY = "manager-identity";

  private final Call<?> call;
  private final ApiClient seed;
  private final List<ApiObject> clashes = new ArrayList<>();
  private final Map<String, ManagedResource> resources = new TreeMap<>();
  private final Map<String, AnyObject> secrets = new TreeMap<>();
  private final String identity;

  private Survey(Call<?> call, String identity) {
    this.call = call;
    this.seed = call.context.seed();
    this.identity = identity;
  }

  /**
   * Reads it all.
   *
   * @param shootLeaves whether the whole shoot is being deleted or migrated to another seed
   */
  static Survey of(Call<?> call, boolean shootLeaves) {
    Survey survey = new Survey(call, call.identity().orElse(""));
    // Declarations for several kinds may share a name, and the default names do not say the kind.
    // They are taken for an Extension's, unless all the shoot's objects have to go anyway.
    List<String> stems = new ArrayList<>();
    if (shootLeaves || call.resource.getKind().equals("Extension")) {
      stems.add(call.owner.name());
    }
    stems.addAll(call.owner.formerNames());
    survey.readManagedResources(stems);
    survey.readSecrets(stems);
    return survey;
  }

  List<ManagedResource> managedResources() {
    return List.copyOf(resources.values());
  }

  /** What has a declared name, but belongs to another declaration. */
  List<ApiObject> clashes() {
    return clashes;
  }

  List<AnyObject> accessSecrets() {
    return secrets.values().stream().filter(it -> !it.labels().containsKey(IDENTITY)).toList();
  }

  /** The certificates of identities that the declaration no longer has. */
  List<AnyObject> abandonedCertificates() {
    return secrets.values().stream()
        .filter(it -> !it.labels().getOrDefault(IDENTITY, identity).equals(identity))
        .toList();
  }

  private void readManagedResources(List<String> stems) {
    ResourceKind<ManagedResource> kind = ResourceKind.of(ManagedResource.class);
    List<String> former = new ArrayList<>(call.declared.formerManagedResources);
    stems.forEach(stem -> former.addAll(List.of(stem + "-seed", stem + "-shoot")));
    read(kind, resources, call.managedResourceNames(), former);
  }

  private void readSecrets(List<String> stems) {
    read(
        Kinds.SECRETS,
        secrets,
        Lists.transform(call.accesses, ShootAccess::secretName),
        call.declared.formerAccessSecrets);
    for (String stem : stems) {
      if (!stem.equals(identity)) {
        list(Kinds.SECRETS, "managed-by=secrets-manager," + IDENTITY + "=" + stem).stream()
            .filter(Survey::isUnclaimed)
            .forEach(each -> secrets.put(each.name(), each));
      }
    }
  }

  private <T extends ApiObject> void read(
      ResourceKind<T> kind, Map<String, T> found, List<String> declared, List<String> former) {
    list(kind, call.owner.selector()).stream()
        .filter(each -> call.owner.owns(each.labels()))
        .forEach(each -> found.put(each.name(), each));
    for (String name : declared) {
      if (!found.containsKey(name)) {
        for (T each : get(kind, name).toList()) {
          if (call.owner.isForeign(each.labels())) {
            clashes.add(each);
          } else {
            found.put(name, each);
          }
        }
      }
    }
    for (String name : former) {
      if (!found.containsKey(name) && !declared.contains(name)) {
        ifPermitted(() -> get(kind, name)).stream()
            .filter(Survey::isUnclaimed)
            .forEach(each -> found.put(name, each));
      }
    }
  }

  private static boolean isUnclaimed(ApiObject object) {
    return !Owner.isOwned(object.labels()) && !object.labels().containsKey(Owner.STANDALONE);
  }

  private <T extends ApiObject> Stream<T> get(ResourceKind<T> kind, String name) {
    return seed.get(kind, new ObjectKey(call.site.namespace, name)).stream();
  }

  private <T extends ApiObject> List<T> list(ResourceKind<T> kind, String selector) {
    return ifPermitted(
        () -> seed.list(Source.all(kind).in(call.site.namespace).labelled(selector)));
  }

  /** An extension whose role covers only what it declares goes on working, with a warning. */
  private <T> List<T> ifPermitted(Supplier<Stream<T>> request) {
    try {
      return request.get().toList();
    } catch (KubernetesClientException e) {
      if (ApiFailure.FORBIDDEN.is(e)) {
        call.context.warning(
            "LeftoversUnknown",
            "Cannot look for what is no longer declared: " + ApiFailure.messageOf(e));
      } else if (!ApiFailure.NOT_FOUND.is(e)) {
        throw e;
      }
      return List.of();
    }
  }
}
