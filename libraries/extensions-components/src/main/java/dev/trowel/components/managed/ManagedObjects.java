package dev.trowel.components.managed;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSortedMap;
import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.components.checksum.References;
import dev.trowel.components.internal.Namespaces;
import dev.trowel.components.internal.Owner;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.name.Names;
import dev.trowel.core.internal.shared.options.Copyable;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Describes a ManagedResource: its name, its target cluster and its objects. {@link
 * ManagedResources} writes it. Immutable and thread-safe; each {@code with} method returns a copy.
 *
 * <p>The order in which objects are added has no effect. Their status and the metadata that a
 * server sets are left out. An object without a namespace lands in {@code default}, not in the
 * namespace of the ManagedResource. When a workload is stored, it gets references to the unique
 * Secrets and ConfigMaps beside it, and the network labels for a shoot's kubeconfig that it mounts.
 */
@CheckReturnValue
public final class ManagedObjects extends Copyable<ManagedObjects> {
  private static final String SECRET_PREFIX = "managedresource-";
  private static final Pattern DATA_KEY = Pattern.compile("[-\\w.]{1,253}");

  private static final String MODE = "resources.gardener.cloud/mode";

  /** Leaves room for the prefix and the digest in the name of a Secret. */
  private static final int LONGEST_NAME = 253 - SECRET_PREFIX.length() - 9;

  private final String name;
  private String secretName;
  private final boolean seedComponent;

  /**
   * The labels, the spec without the Secrets, and the served namespaces. Never changed and never
   * handed out.
   */
  private ObjectNode form = Json.object();

  private Payload payload = Payload.EMPTY;

  private ManagedObjects(String name, boolean seedComponent) {
    checkArgument(
        name.length() <= LONGEST_NAME && Names.isSubdomain(name),
        "\"%s\" cannot name a ManagedResource: use at most %s lower-case letters, digits, - and .",
        name,
        LONGEST_NAME);
    this.name = name;
    this.secretName = SECRET_PREFIX + name;
    this.seedComponent = seedComponent;
  }

  /**
   * Describes a ManagedResource for the seed. Outside a shoot's namespace it counts as a seed
   * system component.
   */
  public static ManagedObjects forSeed(String name) {
    return new ManagedObjects(name, true).withClass("seed").withKeepObjects(false);
  }

  /**
   * Describes a ManagedResource for the shoot. Its objects are labelled so that the gardenlet
   * leaves them alone while it empties a shoot that is being deleted.
   *
   * @param origin who made them, such as the extension's name. It cannot be {@code gardener}.
   */
  public static ManagedObjects forShoot(String name, String origin) {
    checkArgument(
        Names.isLabelValue(origin),
        "ManagedResource %s: the origin \"%s\" is not a label value",
        name,
        origin);
    return named(name)
        .withLabel("origin", origin)
        .withInjectedLabel("shoot.gardener.cloud/no-cleanup", "true")
        .withKeepObjects(false);
  }

  /**
   * Describes a ManagedResource without labels or options. It goes to the shoot unless it gets a
   * class.
   */
  public static ManagedObjects named(String name) {
    return new ManagedObjects(name, false);
  }

  /**
   * Checks several ManagedResources of one namespace before the first is written.
   *
   * @throws ExtensionException if one fails its {@link #check}, or two have the same name, or two
   *     put the same object into the same cluster, where they would fight over it
   */
  public static void checkAll(Collection<ManagedObjects> all) {
    record Place(String resourceClass, Document.Id id) {}
    Set<String> names = new HashSet<>();
    Map<Place, String> owners = new HashMap<>();
    for (ManagedObjects each : all) {
      each.check();
      if (!names.add(each.name)) {
        throw new ExtensionException(each + " is described twice");
      }
      for (Document document : each.payload.documents()) {
        if (isHandedOver(document)) {
          continue;
        }
        Place place = new Place(each.resourceClass(), document.id().resolved());
        String other = owners.put(place, each.name);
        if (other != null) {
          throw new ExtensionException(
              "%s is in both ManagedResource %s and %s".formatted(document, other, each.name));
        }
      }
    }
  }

  /** Adds objects as they are now. Later changes to them have no effect. */
  public ManagedObjects with(HasMetadata... objects) {
    return with(List.of(objects));
  }

  /** Adds objects as they are now. Later changes to them have no effect. */
  public ManagedObjects with(Collection<? extends HasMetadata> objects) {
    return holding(
        payload.plus(objects.stream().map(object -> Document.of(toString(), object)).toList()));
  }

  /**
   * Adds the objects of a YAML or JSON file, which is read at once.
   *
   * @param resource its path from the root of the class path, such as {@code acme/rbac.yaml}
   */
  public ManagedObjects withYaml(String resource) {
    return holding(payload.plus(YamlFiles.read(resource)));
  }

  /**
   * Adds manifests that were rendered elsewhere, under a key of a Secret. They are stored unread,
   * so only their size is checked: at most 1 MiB for all keys. A key that ends in {@code .br} says
   * that they are compressed with Brotli.
   */
  public ManagedObjects withData(String key, byte[] manifests) {
    checkArgument(DATA_KEY.matcher(key).matches(), "%s: \"%s\" is not a Secret's key", this, key);
    checkArgument(!payload.data().containsKey(key), "%s: the key %s is there twice", this, key);
    return holding(
        new Payload(
            payload.documents(),
            ImmutableSortedMap.<String, byte[]>naturalOrder()
                .putAll(payload.data())
                .put(key, manifests.clone())
                .buildOrThrow()));
  }

  /**
   * Lets go of objects that move to another ManagedResource. The resource manager then forgets
   * them, where it would otherwise delete them. Only their kinds, namespaces and names count.
   */
  public ManagedObjects withReleased(Collection<? extends HasMetadata> objects) {
    List<Document> released = new ArrayList<>();
    for (HasMetadata object : objects) {
      ObjectNode json = Document.of(toString(), object).object().json();
      json.retain("apiVersion", "kind", "metadata");
      json.withObjectProperty("metadata")
          .retain("namespace", "name")
          .putObject("annotations")
          .put(MODE, "Ignore");
      released.add(Document.of(toString(), json));
    }
    return holding(payload.plus(released));
  }

  /**
   * Allows objects in these namespaces of the shoot. Its resource manager serves only {@code
   * kube-system}, {@code kubernetes-dashboard} and {@code kube-node-lease}, unless you give it the
   * flag {@code --extra-target-namespace}.
   */
  public ManagedObjects withServedNamespaces(String... namespaces) {
    return withForm(copy -> List.of(namespaces).forEach(copy.withArrayProperty("served")::add));
  }

  /** Chooses the resource manager, by {@code spec.class}. The seed's class is {@code seed}. */
  public ManagedObjects withClass(String resourceClass) {
    return withSpec(spec -> spec.put("class", resourceClass));
  }

  /** Labels the ManagedResource itself. */
  public ManagedObjects withLabel(String key, String value) {
    checkArgument(
        !(key.equals("origin") && value.equals("gardener")),
        "%s: the origin cannot be gardener, since the gardenlet deletes those as its own",
        this);
    return withForm(copy -> copy.withObject("/metadata/labels").put(key, value));
  }

  /**
   * Labels the ManagedResource as one that your own code writes and deletes. {@code Components} and
   * the ControlPlane actuator then never take it for a predecessor's, whatever its name is.
   */
  public ManagedObjects withStandaloneLabel() {
    return withLabel(Owner.STANDALONE, "true");
  }

  /** Has the resource manager put a label on each object and on its pod template. */
  public ManagedObjects withInjectedLabel(String key, String value) {
    return withSpec(spec -> spec.withObjectProperty("injectLabels").put(key, value));
  }

  /** Sets whether the objects stay when the ManagedResource is deleted. */
  public ManagedObjects withKeepObjects(boolean keep) {
    return withSpec(spec -> spec.put("keepObjects", keep));
  }

  /** Sets whether the resource manager removes the annotations that others give the objects. */
  public ManagedObjects withForceOverwriteAnnotations(boolean force) {
    return withSpec(spec -> spec.put("forceOverwriteAnnotations", force));
  }

  /** Names the Secrets {@code <name>-<digest>}, without {@code managedresource-} in front. */
  public ManagedObjects withoutSecretPrefix() {
    return copyWith(copy -> copy.secretName = name);
  }

  /** Returns the name of the ManagedResource. */
  public String name() {
    return name;
  }

  /** Returns whether the objects go to the shoot, which is so if there is no class. */
  public boolean isForShoot() {
    return resourceClass().isEmpty();
  }

  /** Returns its {@code spec.class}, which is empty for the shoot. */
  public String resourceClass() {
    return form.at("/spec/class").asText();
  }

  /**
   * Returns the objects in the order in which they are stored, without the manifests of {@link
   * #withData}.
   */
  public List<AnyObject> objects() {
    return payload.documents().stream().map(Document::object).toList();
  }

  /**
   * Checks that the objects can be stored, as an apply does before it writes.
   *
   * @throws ExtensionException that names each object that is there twice or is above 1 MiB
   */
  public void check() {
    payload.completed().check(toString());
  }

  /**
   * Checks that the resource manager can write each object, as an apply in this namespace of the
   * seed does before it writes.
   *
   * @throws ExtensionException that names an object for a namespace of the shoot that is not
   *     {@linkplain #withServedNamespaces served}
   */
  public void checkNamespaces(String namespace) {
    Set<String> served = form.path("served").valueStream().map(JsonNode::asText).collect(toSet());
    for (Document document : isForShoot() ? payload.documents() : List.<Document>of()) {
      Document.Id id = document.id();
      boolean namespaced =
          id.namespace().isEmpty()
              ? Namespaces.isNamespaced(id.group(), id.kind())
              : !Namespaces.isClusterScoped(id.group(), id.kind());
      Optional<String> refusal = Namespaces.refusal(namespace, id.resolved().namespace(), served);
      if (namespaced && refusal.isPresent() && !isHandedOver(document)) {
        throw new ExtensionException(
            "%s: %s cannot be applied: %s".formatted(this, document, refusal.get()));
      }
    }
  }

  @Override
  public String toString() {
    return "ManagedResource " + name;
  }

  /** The name of the Secrets before their digest. */
  String secretName() {
    return secretName;
  }

  /** New, checked Secrets. */
  List<Secret> secrets(String namespace) {
    Payload completed = payload.completed();
    completed.check(toString());
    checkNamespaces(namespace);
    List<Secret> secrets = completed.secrets(secretName);
    secrets.forEach(secret -> secret.getMetadata().setNamespace(namespace));
    return secrets;
  }

  /** Makes the JSON of a ManagedResource what it should be. Others' metadata stays. */
  void writeInto(ObjectNode resource, String namespace, List<String> secretNames) {
    ResourceKind<ManagedResource> kind = ResourceKind.of(ManagedResource.class);
    resource.put("apiVersion", kind.apiVersion()).put("kind", kind.kind());
    if (seedComponent && !namespace.startsWith("shoot-")) {
      resource.withObject("/metadata/labels").put("gardener.cloud/role", "seed-system-component");
    }
    if (form.at("/metadata/labels") instanceof ObjectNode labels) {
      resource.withObject("/metadata/labels").setAll(labels);
    }
    ObjectNode spec = resource.putObject("spec");
    if (form.path("spec") instanceof ObjectNode options) {
      spec.setAll(options.deepCopy());
    }
    ArrayNode references = spec.putArray("secretRefs");
    secretNames.forEach(secret -> references.addObject().put("name", secret));
    References.annotate(resource);
  }

  /** An object on its way to another ManagedResource is in both for a while. */
  private static boolean isHandedOver(Document document) {
    return "Ignore".equals(document.object().annotations().get(MODE));
  }

  private ManagedObjects holding(Payload content) {
    return copyWith(copy -> copy.payload = content);
  }

  private ManagedObjects withSpec(Consumer<ObjectNode> edit) {
    return withForm(copy -> edit.accept(copy.withObjectProperty("spec")));
  }

  private ManagedObjects withForm(Consumer<ObjectNode> edit) {
    ObjectNode edited = form.deepCopy();
    edit.accept(edited);
    return copyWith(copy -> copy.form = edited);
  }
}
