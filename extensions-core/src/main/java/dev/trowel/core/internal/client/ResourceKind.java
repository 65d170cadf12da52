package dev.trowel.core.internal.client;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.net.UrlEscapers;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import java.lang.reflect.Constructor;
import java.util.function.Function;

/** Where the objects of a kind are served, and how they are decoded. */
public record ResourceKind<R extends ApiObject>(
    String group,
    String version,
    String kind,
    String plural,
    boolean namespaced,
    Function<RawJson, R> decoder) {

  /** One of our own kinds: an annotated class with a constructor that takes the JSON. */
  public static <R extends ApiObject> ResourceKind<R> of(Class<R> type) {
    Constructor<R> constructor;
    try {
      constructor = type.getDeclaredConstructor(RawJson.class);
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(type.getName() + " is not one of Trowel's kinds", e);
    }
    constructor.setAccessible(true);
    return describe(
        type,
        json -> {
          try {
            return constructor.newInstance(json);
          } catch (ReflectiveOperationException e) {
            Throwables.throwIfUnchecked(requireNonNullElse(e.getCause(), e));
            throw new IllegalStateException(e);
          }
        });
  }

  /** A kind that has no class here, with its objects left as JSON. */
  public static ResourceKind<AnyObject> untyped(
      String group, String version, String kind, String plural, boolean namespaced) {
    return new ResourceKind<>(
        group, version, kind, plural, namespaced, json -> new AnyObject(kind, json));
  }

  /** The kind of any annotated fabric8 class, with its objects left as JSON. */
  public static ResourceKind<AnyObject> untyped(Class<? extends HasMetadata> type) {
    String kind = HasMetadata.getKind(type);
    return describe(type, json -> new AnyObject(kind, json));
  }

  private static <R extends ApiObject> ResourceKind<R> describe(
      Class<? extends HasMetadata> type, Function<RawJson, R> decoder) {
    String version = HasMetadata.getVersion(type);
    checkArgument(
        version != null, "%s does not state its API version with @Version", type.getName());
    return new ResourceKind<>(
        Strings.nullToEmpty(HasMetadata.getGroup(type)),
        version,
        HasMetadata.getKind(type),
        HasMetadata.getPlural(type),
        Namespaced.class.isAssignableFrom(type),
        decoder);
  }

  /** Such as {@code apps/v1}. */
  public String apiVersion() {
    return group.isEmpty() ? version : group + "/" + version;
  }

  /** Such as {@code deployments.apps}, which is also the name of a CRD. */
  public String resourceName() {
    return group.isEmpty() ? plural : plural + "." + group;
  }

  /** The path of the objects in a namespace, or in all if that is empty. */
  public String path(String namespace) {
    String scope = namespace.isEmpty() || !namespaced ? "" : "/namespaces/" + segment(namespace);
    return (group.isEmpty() ? "/api/" : "/apis/") + apiVersion() + scope + "/" + plural;
  }

  /** The path of one object. */
  public String path(ObjectKey key) {
    checkArgument(
        !namespaced || !key.namespace().isEmpty(), "%s %s: the namespace is missing", kind, key);
    return path(key.namespace()) + "/" + segment(key.name());
  }

  private String segment(String name) {
    checkArgument(
        !CharMatcher.is('.').matchesAllOf(name) && !name.contains("/"),
        "%s: \"%s\" is not a valid name",
        kind,
        name);
    return UrlEscapers.urlPathSegmentEscaper().escape(name);
  }
}
