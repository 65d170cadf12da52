package dev.trowel.components.access;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.components.internal.Namespaces;
import dev.trowel.components.internal.Owner;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.internal.shared.name.Names;
import dev.trowel.core.internal.shared.options.Copyable;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Describes an access Secret, which lets pods in a shoot's control plane call the shoot's API
 * server. For each access Secret, gardener-resource-manager creates a ServiceAccount in the shoot's
 * {@code kube-system}, and keeps a token of the account in the Secret. The account has no rights
 * until you bind a role to it in the shoot. Immutable.
 */
@CheckReturnValue
public final class ShootAccess extends Copyable<ShootAccess> {
  /** The namespace of the ServiceAccount in the shoot. */
  public static final String SERVICE_ACCOUNT_NAMESPACE = "kube-system";

  static final String PREFIX = "shoot-access-";

  private static final String ACCOUNT = "serviceaccount.resources.gardener.cloud/";
  private static final String ACCOUNT_NAME = ACCOUNT + "name";
  private static final String LABELS = ACCOUNT + "labels";
  private static final String LIFETIME = ACCOUNT + "token-expiration-duration";
  private static final String TARGET = "token-requestor.resources.gardener.cloud/target-secret-";
  private static final List<String> OPTIONS =
      List.of(LABELS, LIFETIME, TARGET + "name", TARGET + "namespace");

  private final String secretName;
  private String account;
  private Map<String, String> options = Map.of();
  private @Nullable StoredKubeconfig kubeconfig;
  private Set<String> served = Set.of();

  private ShootAccess(String account) {
    this.secretName = requireName("access Secret", PREFIX + account);
    this.account = requireName("ServiceAccount", account);
  }

  /**
   * Describes the Secret {@code shoot-access-<name>}, for the ServiceAccount {@code <name>}. The
   * name may already start with {@code shoot-access-}.
   */
  public static ShootAccess named(String name) {
    return new ShootAccess(name.startsWith(PREFIX) ? name.substring(PREFIX.length()) : name);
  }

  /** Returns a copy whose ServiceAccount has another name. */
  public ShootAccess withServiceAccount(String name) {
    return copyWith(copy -> copy.account = requireName("ServiceAccount", name));
  }

  /** Returns a copy whose ServiceAccount gets these labels. */
  public ShootAccess withServiceAccountLabels(Map<String, String> labels) {
    return with(LABELS, Json.text(new TreeMap<>(labels)));
  }

  /**
   * Returns a copy whose tokens are valid for this long, such as {@code 90m}. The default is {@code
   * 12h}, and Kubernetes issues none for less than {@code 10m}.
   */
  public ShootAccess withTokenLifetime(String duration) {
    checkArgument(
        Durations.parse(duration).compareTo(Duration.ofMinutes(10)) >= 0,
        "%s: the token lifetime %s is too short; use 10m or more",
        secretName,
        duration);
    return with(LIFETIME, duration);
  }

  /**
   * Returns a copy whose token goes into this Secret in the shoot, and not into the access Secret.
   */
  public ShootAccess withTargetSecret(String namespace, String name) {
    return with(TARGET + "namespace", requireName("namespace", namespace))
        .with(TARGET + "name", requireName("target Secret", name));
  }

  /**
   * Returns a copy whose Secret has this YAML under the key {@code kubeconfig}, and no key {@code
   * token}. The token is put into the user of its current context. Pods mount the Secret
   * themselves.
   */
  public ShootAccess withKubeconfig(String yaml) {
    return copyWith(copy -> copy.kubeconfig = StoredKubeconfig.parse(secretName, yaml));
  }

  /**
   * Returns a copy whose {@linkplain #withTargetSecret target Secret} may be in one of these
   * namespaces. Declare only namespaces that you make the shoot's resource manager serve beside its
   * own three.
   */
  public ShootAccess withServedNamespaces(String... namespaces) {
    Set<String> all = ImmutableSet.<String>builder().addAll(served).add(namespaces).build();
    return copyWith(copy -> copy.served = all);
  }

  /** Returns the name of the access Secret. */
  public String secretName() {
    return secretName;
  }

  /**
   * Checks that the token can be delivered, as an apply in this namespace of the seed does.
   *
   * @throws ExtensionException if the target Secret's namespace is not served
   */
  public void check(String namespace) {
    String target = options.getOrDefault(TARGET + "namespace", SERVICE_ACCOUNT_NAMESPACE);
    Optional<String> refusal = Namespaces.refusal(namespace, target, served);
    if (refusal.isPresent()) {
      throw new ExtensionException(
          "%s cannot have the target Secret %s/%s: %s"
              .formatted(secretName, target, options.get(TARGET + "name"), refusal.get()));
    }
  }

  /**
   * Creates or corrects the Secret, and writes nothing if it is right. The token and others' labels
   * and annotations stay. It does not wait for a token; a pod that mounts the Secret does.
   *
   * @throws ExtensionException if an extension's {@code Components} own the Secret
   */
  public void apply(ApiClient seed, String namespace) {
    apply(seed, namespace, Owner::isOwned, Map.of());
  }

  /** Not API. Applies the Secret for a declaration, and gives it the declaration's labels. */
  public void apply(ApiClient seed, String namespace, Owner owner) {
    apply(seed, namespace, owner::isForeign, owner.labels());
  }

  private void apply(
      ApiClient seed,
      String namespace,
      Predicate<Map<String, String>> isForeign,
      Map<String, String> ownerLabels) {
    check(namespace);
    ObjectKey key = new ObjectKey(namespace, secretName);
    seed.createOrPatch(
        Kinds.SECRETS,
        key,
        json -> {
          Map<String, String> labels = AnyObject.of(json).labels();
          if (isForeign.test(labels)) {
            throw Owner.clash("Secret " + key, labels);
          }
          edit(json);
          ownerLabels.forEach(json.withObject("/metadata/labels")::put);
        });
  }

  /** Deletes the Secret, if it exists and no extension's {@code Components} own it. */
  public void delete(ApiClient seed, String namespace) {
    seed.get(Kinds.SECRETS, new ObjectKey(namespace, secretName))
        .filter(secret -> !Owner.isOwned(secret.labels()))
        .ifPresent(seed::delete);
  }

  /**
   * Mounts the generic kubeconfig and this token, so that {@link GenericKubeconfig#PATH} works.
   * Call it in every reconcile, with the current Cluster: a CA rotation replaces the kubeconfig. In
   * a ManagedResource, the workload gets the network labels that let its pods reach the shoot.
   *
   * @param containers the names of the containers that get the mount; none means all, init
   *     containers included
   * @throws IllegalArgumentException if the pod has no container with one of the names, or if the
   *     token goes elsewhere than to the key {@code token} of the access Secret
   */
  public void inject(PodSpec pod, Cluster cluster, String... containers) {
    checkArgument(
        kubeconfig == null && !options.containsKey(TARGET + "name"),
        "%s cannot be injected: with its own kubeconfig or a target Secret it has no key token",
        secretName);
    List<String> present = GenericKubeconfig.containerNames(pod);
    for (String name : containers) {
      checkArgument(
          present.contains(name),
          "%s cannot be injected into the container \"%s\": the pod has only %s",
          secretName,
          name,
          present);
    }
    GenericKubeconfig.inject(
        pod, cluster.genericTokenKubeconfigSecretName(), secretName, List.of(containers));
  }

  @Override
  public String toString() {
    return secretName;
  }

  private void edit(ObjectNode secret) {
    secret.put("type", "Opaque");
    ObjectNode metadata = secret.withObjectProperty("metadata");
    metadata
        .withObjectProperty("labels")
        .put("resources.gardener.cloud/purpose", "token-requestor")
        .put("resources.gardener.cloud/class", "shoot");

    ObjectNode annotations = metadata.withObjectProperty("annotations");
    if (!annotations.path(ACCOUNT_NAME).asText(account).equals(account)) {
      // Asks for a new token now. The former account's would stay for hours.
      annotations.remove(ACCOUNT + "token-renew-timestamp");
    }
    annotations.put(ACCOUNT_NAME, account).put(ACCOUNT + "namespace", SERVICE_ACCOUNT_NAMESPACE);
    annotations.remove(OPTIONS);
    options.forEach(annotations::put);

    if (kubeconfig != null) {
      ObjectNode data = secret.withObjectProperty("data");
      JsonNode stored = data.path("kubeconfig");
      data.put("kubeconfig", kubeconfig.replacing(stored.asText(""))).remove("token");
    } else if (secret.get("data") instanceof ObjectNode data) {
      data.remove("kubeconfig");
    }
  }

  private ShootAccess with(String annotation, String value) {
    ImmutableMap.Builder<String, String> all =
        ImmutableMap.<String, String>builder().putAll(options);
    return copyWith(copy -> copy.options = all.put(annotation, value).buildKeepingLast());
  }

  private static String requireName(String what, String name) {
    checkArgument(
        Names.isSubdomain(name),
        "\"%s\" is no valid name for the %s: use at most 253 lower-case letters, digits, '-' and"
            + " '.'",
        name,
        what);
    return name;
  }
}
