package dev.trowel.components;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.trowel.components.access.ShootAccess;
import dev.trowel.components.access.WorkloadIdentity;
import dev.trowel.components.checksum.Checksums;
import dev.trowel.components.internal.Namespaces;
import dev.trowel.components.internal.WorkloadJson;
import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.secrets.CertificateSpec;
import dev.trowel.core.Context;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.json.Mappers;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.utils.ApiVersionUtil;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives a {@link Renderer} what it needs to build its objects: images, certificates, checksums and
 * the Cluster. It is valid until the renderer returns, and is not thread-safe.
 *
 * <p>Nothing is written until all objects have passed their checks, not even a certificate. So if a
 * renderer asks for certificates or {@linkplain #applied applied objects}, all renderers first run
 * with placeholders, and the result of this first run is dropped.
 */
public final class Rendering {

  private final Declaration<?> declared;
  private final Site site;
  private final Certificates certificates;
  private final ManagedObjects form;
  private final List<ManagedObjects> earlier;
  private final FirstStage firstStage;
  private final List<CertificateSpec> ownCertificates = new ArrayList<>();
  private boolean usedCertificates;
  private boolean usedKubeconfig;
  private boolean provisional;

  Rendering(
      Declaration<?> declared,
      Site site,
      Certificates certificates,
      FirstStage firstStage,
      ManagedObjects form,
      List<ManagedObjects> earlier) {
    this.declared = declared;
    this.site = site;
    this.certificates = certificates;
    this.firstStage = firstStage;
    this.form = form;
    this.earlier = earlier;
  }

  /** Returns the context of the call, which has the {@code providerConfig}. */
  public Context context() {
    return site.context;
  }

  /**
   * Returns the shoot's Cluster.
   *
   * @throws ExtensionException if there is none; see {@link Context#findCluster}
   */
  public Cluster cluster() {
    return site.context.cluster();
  }

  /** Returns the namespace of the extension object in the seed. */
  public String namespace() {
    return site.namespace;
  }

  /**
   * Returns where this component's objects go unless they name a namespace: {@code kube-system} in
   * the shoot, and {@link #namespace} in the seed.
   */
  public String targetNamespace() {
    return form.isForShoot() ? "kube-system" : site.namespace;
  }

  /** Returns the Kubernetes version of the cluster that gets this component's objects. */
  public String kubernetesVersion() {
    return form.isForShoot() ? site.targetVersion() : site.seedVersion();
  }

  /**
   * Returns the number of replicas: none while {@linkplain Components#scaledDownWhen scaled down}.
   */
  public int replicas(int whenAwake) {
    return site.scaledDown ? 0 : whenAwake;
  }

  /**
   * Returns the reference of the image that runs on the Kubernetes version of this component's
   * cluster, and acts on the shoot's version. Without a shoot, both versions are the seed's.
   *
   * @throws IllegalArgumentException if none of {@link Components#images} fits
   */
  public String image(String name) {
    return declared.images.find(name, kubernetesVersion(), site.targetVersion()).reference();
  }

  /**
   * Returns the seed's Secret with {@code tls.crt} and {@code tls.key} of a declared certificate.
   */
  public String certificateSecret(String certificate) {
    usedCertificates = true;
    return certificates.secretName(certificate);
  }

  /**
   * Declares a certificate that only this renderer knows, and returns the name of its Secret in the
   * seed. Call it once for each certificate. A certificate that is no longer declared is deleted.
   *
   * @param spec its CA must be declared with {@link Components#ca}
   */
  public String certificateSecret(CertificateSpec spec) {
    usedCertificates = true;
    ownCertificates.add(spec);
    return certificates.secretName(spec);
  }

  /** Returns the seed's Secret whose {@code bundle.crt} is the {@link #bundle}. */
  public String bundleSecret(String certificateOrCa) {
    usedCertificates = true;
    return certificates.bundleSecretName(certificateOrCa);
  }

  /**
   * Returns what the peers of a certificate must trust, in PEM. During a rotation the bundle has
   * two CAs.
   */
  public String bundle(String certificateOrCa) {
    usedCertificates = true;
    return certificates.bundle(certificateOrCa);
  }

  /**
   * Returns a value that a cluster has given to an object of a component that is {@linkplain
   * Component#appliedFirst applied first}, such as a Service's ClusterIP.
   *
   * <p>Only a component for the shoot can ask for an object in the shoot. In hibernation such a
   * component stays as it is.
   *
   * @param field reads the value. While it returns null, the reconcile waits, for up to two
   *     minutes.
   * @param placeholder a valid value for checking the objects before anything is written. Nothing
   *     that is rendered from it reaches a cluster.
   */
  public <T extends HasMetadata, V> V applied(
      Class<T> type, String name, Function<T, @Nullable V> field, V placeholder) {
    Optional<V> value = firstStage.value(form, earlier, type, name, field);
    provisional |= value.isEmpty();
    return value.orElse(placeholder);
  }

  /**
   * Mounts the shoot's kubeconfig with the token of a declared {@linkplain Components#shootAccess
   * access}; see {@link ShootAccess#inject}.
   */
  public void injectKubeconfig(PodSpec pod, String access, String... containers) {
    checkArgument(!form.isForShoot(), "%s: only pods in the seed can mount a kubeconfig", form);
    usedKubeconfig = true;
    String secret = ShootAccess.named(access).secretName();
    declared.accesses.stream()
        .filter(each -> each.secretName().equals(secret))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException("the shoot access " + access + " is not declared"))
        .inject(pod, cluster(), containers);
  }

  /**
   * Returns the checksum of a Secret in the namespace, for a {@code checksum/…} annotation that
   * rolls pods; empty if there is none. A Secret that an earlier component renders takes precedence
   * over the stored one. A workload identity's token does not count, since pods read each new one
   * by themselves.
   */
  public Optional<String> secretChecksum(String name) {
    return find(Secret.class, name).map(Rendering::withoutRenewedToken).map(Checksums::of);
  }

  /** Works like {@link #secretChecksum}, for a ConfigMap. */
  public Optional<String> configMapChecksum(String name) {
    return find(ConfigMap.class, name).map(Checksums::of);
  }

  /**
   * Makes pods roll when a Secret in the namespace changes, by the annotation {@code
   * checksum/secret-<name>} with its {@link #secretChecksum}. An absent Secret counts as empty.
   */
  public void rollWithSecret(PodTemplateSpec pods, String name) {
    annotate(
        pods,
        "checksum/secret-" + name,
        secretChecksum(name).orElseGet(() -> Checksums.of(new Secret())));
  }

  /**
   * Works like {@link #rollWithSecret}, by {@code checksum/configmap-<name>}.
   *
   * @throws ExtensionException if no earlier component renders the ConfigMap, and none is stored
   */
  public void rollWithConfigMap(PodTemplateSpec pods, String name) {
    String checksum =
        configMapChecksum(name)
            .orElseThrow(
                () ->
                    new ExtensionException(
                        "%s needs the ConfigMap %s/%s, which does not exist; render it in an earlier component"
                            .formatted(form, site.namespace, name)));
    annotate(pods, "checksum/configmap-" + name, checksum);
  }

  /**
   * Returns a new copy of the one object of a kind in a YAML file on the class path, to be filled
   * in.
   *
   * @param type a model class; {@code GenericKubernetesResource} takes any kind
   * @throws IllegalArgumentException if the file has none or several
   */
  public <T extends HasMetadata> T load(String resource, Class<T> type) {
    boolean anyKind = HasMetadata.getVersion(type) == null;
    String kind = anyKind ? "object" : HasMetadata.getKind(type);
    List<AnyObject> found =
        read(resource).stream().filter(it -> anyKind || it.getKind().equals(kind)).toList();
    checkArgument(
        found.size() == 1, "%s must have one %s, but has %s", resource, kind, found.size());
    return Mappers.fabric8().convertValue(found.get(0).json(), type);
  }

  /**
   * Returns all objects of a YAML file on the class path, for a renderer that returns them among
   * others.
   */
  public List<AnyObject> loadAll(String resource) {
    return read(resource);
  }

  static List<AnyObject> read(String resource) {
    return ManagedObjects.named("file").withYaml(resource).objects();
  }

  boolean usedKubeconfig() {
    return usedKubeconfig;
  }

  /** The component with the renderer's objects, which get namespaces and references. */
  Rendered complete(Component<?> component, List<? extends HasMetadata> objects) {
    List<AnyObject> plain = ManagedObjects.named(form.name()).with(objects).objects();
    return new Rendered(
        component,
        form.with(plain.stream().map(this::complete).toList()),
        usedCertificates,
        List.copyOf(ownCertificates),
        provisional);
  }

  private AnyObject complete(AnyObject object) {
    ObjectNode json = object.json();
    String group = Strings.nullToEmpty(ApiVersionUtil.trimGroupOrNull(object.getApiVersion()));
    if (object.namespace().isEmpty() && !Namespaces.isClusterScoped(group, object.getKind())) {
      json.withObjectProperty("metadata").put("namespace", targetNamespace());
    }
    WorkloadJson.addReferences(json, name -> true);
    return AnyObject.of(json);
  }

  /** What has been rendered counts first, since the resource manager has yet to write it. */
  private <T extends HasMetadata> Optional<T> find(Class<T> type, String name) {
    return earlier.stream()
        .filter(each -> !each.isForShoot())
        .flatMap(each -> each.objects().stream())
        .filter(it -> it.getApiVersion().equals(HasMetadata.getApiVersion(type)))
        .filter(it -> it.getKind().equals(HasMetadata.getKind(type)))
        .filter(it -> it.key().equals(new ObjectKey(site.namespace, name)))
        .findFirst()
        .map(it -> Mappers.fabric8().convertValue(it.json(), type))
        .or(() -> site.get(type, name));
  }

  private static void annotate(PodTemplateSpec pods, String key, String value) {
    pods.setMetadata(
        new ObjectMetaBuilder(pods.getMetadata()).addToAnnotations(key, value).build());
  }

  private static Secret withoutRenewedToken(Secret secret) {
    return WorkloadIdentity.isMarked(secret.getMetadata().getLabels())
        ? new SecretBuilder(secret).removeFromData("token").build()
        : secret;
  }
}
