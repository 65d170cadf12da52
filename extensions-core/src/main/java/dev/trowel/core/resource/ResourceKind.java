package dev.trowel.core.resource;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.net.UrlEscapers;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.json.Mismatches;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.json.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/**
 * Says where the API server serves the objects of a kind, and which class they are read as.
 * Immutable.
 *
 * @param <T> any fabric8 class, one of Trowel's models, or {@link AnyObject}
 */
public final class ResourceKind<T extends HasMetadata> {
  private static final ClassValue<ResourceKind<?>> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected ResourceKind<?> computeValue(Class<?> type) {
          String version = HasMetadata.getVersion(type);
          checkArgument(
              version != null, "%s does not state its API version with @Version", type.getName());
          return new ResourceKind<>(
              Strings.nullToEmpty(HasMetadata.getGroup(type)),
              version,
              HasMetadata.getKind(type),
              HasMetadata.getPlural(type),
              Namespaced.class.isAssignableFrom(type),
              type.asSubclass(HasMetadata.class));
        }
      };

  private final String group;
  private final String version;
  private final String kind;
  private final String plural;
  private final boolean namespaced;
  private final Class<T> type;

  private ResourceKind(
      String group, String version, String kind, String plural, boolean namespaced, Class<T> type) {
    this.group = group;
    this.version = version;
    this.kind = kind;
    this.plural = plural;
    this.namespaced = namespaced;
    this.type = type;
  }

  /** The kind of a class that has fabric8's {@code @Group} and {@code @Version}. */
  @SuppressWarnings("unchecked") // It was made of this class.
  public static <T extends HasMetadata> ResourceKind<T> of(Class<T> type) {
    return (ResourceKind<T>) BY_CLASS.get(type);
  }

  /** A kind that has no class, with its objects left as JSON. The core group is empty. */
  public static ResourceKind<AnyObject> untyped(
      String group, String version, String kind, String plural, boolean namespaced) {
    return new ResourceKind<>(group, version, kind, plural, namespaced, AnyObject.class);
  }

  /** The kind of an annotated class, with its objects left as JSON. */
  public static ResourceKind<AnyObject> untyped(Class<? extends HasMetadata> type) {
    return of(type).untyped();
  }

  /** This kind, with its objects left as JSON. */
  public ResourceKind<AnyObject> untyped() {
    return untyped(group, version, kind, plural, namespaced);
  }

  /** The API group; empty for the core group. */
  public String group() {
    return group;
  }

  /** The version of the API group, such as {@code v1}. */
  public String version() {
    return version;
  }

  /** The name of the kind, such as {@code Deployment}. */
  public String kind() {
    return kind;
  }

  /** The name of the resource, such as {@code deployments}. */
  public String plural() {
    return plural;
  }

  /** Whether its objects live in namespaces. */
  public boolean namespaced() {
    return namespaced;
  }

  /** The class that its objects are read as. */
  public Class<T> type() {
    return type;
  }

  /** The object that a tree holds. */
  public T read(JsonNode json) {
    RawJson raw = RawJson.of(Json.text(json));
    return ApiObject.class.isAssignableFrom(type) ? type.cast(decode(raw)) : raw.as(type);
  }

  /** For Trowel's own use: the immutable model if this kind has one, or else an AnyObject. */
  public ApiObject decode(RawJson json) {
    return ApiObject.class.isAssignableFrom(type) && type != AnyObject.class
        ? Models.construct(type, json)
        : new AnyObject(this, json);
  }

  /**
   * An object of this kind as an instance of this kind's class.
   *
   * @param serialization decodes a class that is not an {@link ApiObject}
   */
  public T convert(ApiObject object, KubernetesSerialization serialization) {
    if (type.isInstance(object)) {
      return type.cast(object);
    }
    if (ApiObject.class.isAssignableFrom(type)) {
      return type.cast(decode(object.raw()));
    }
    try {
      return serialization.unmarshal(object.raw().toString(), type);
    } catch (RuntimeException e) {
      // Not as a cause, which would show the value.
      throw new ExtensionException(object + ": " + Mismatches.explain(e));
    }
  }

  /** The group and the version, such as {@code apps/v1}. */
  public String apiVersion() {
    return group.isEmpty() ? version : group + "/" + version;
  }

  /** The resource and the group, such as {@code deployments.apps}. A CRD has this name too. */
  public String resourceName() {
    return group.isEmpty() ? plural : plural + "." + group;
  }

  /** The path of the objects in a namespace, or in all namespaces for the empty name. */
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
