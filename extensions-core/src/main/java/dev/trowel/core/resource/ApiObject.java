package dev.trowel.core.resource;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.json.RawJson;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An immutable Kubernetes object that keeps all of its JSON and decodes parts on demand.
 *
 * <p>Subclasses offer the fields that are commonly read; {@link #field} and {@link #json} reach the
 * rest. A part that cannot be decoded raises an {@link ExtensionException} that names the object
 * and the field, when it is asked for. The subclasses can be read with any fabric8 client, as in
 * {@code client.resources(Cluster.class)}.
 */
@JsonDeserialize(using = JsonDeserializer.None.class)
public abstract class ApiObject implements HasMetadata {
  record Metadata(
      @Nullable String name,
      @Nullable String namespace,
      @Nullable String uid,
      @Nullable String resourceVersion,
      long generation,
      @Nullable Instant deletionTimestamp,
      Map<String, String> labels,
      Map<String, String> annotations,
      List<String> finalizers) {
    Metadata {
      labels = Map.copyOf(labels);
      annotations = Map.copyOf(annotations);
      finalizers = List.copyOf(finalizers);
    }
  }

  private final RawJson json;
  private final Metadata metadata;

  /** Views of the whole, which spare each read a scan of the metadata. */
  private final @Nullable RawJson spec;

  private final @Nullable RawJson status;

  /** For Trowel's own kinds. */
  protected ApiObject(RawJson json) {
    this.json = json.detached();
    Map<String, RawJson> members = this.json.members();
    spec = members.get("spec");
    status = members.get("status");
    // The managed fields mirror the whole object, so they are as deep as anything that a user put
    // in it.
    this.metadata =
        members
            .getOrDefault("metadata", RawJson.of("{}"))
            .without(List.of("managedFields"))
            .as(Metadata.class);
  }

  /**
   * For an immutable model of your own. Give it a constructor that takes an {@link AnyObject}, and
   * mark the constructor as a delegating {@code JsonCreator}.
   */
  protected ApiObject(AnyObject source) {
    this(source.raw());
  }

  /** The object's name. */
  public final String name() {
    return requireNonNullElse(metadata.name(), "");
  }

  /** The namespace; empty for a cluster-scoped object. */
  public final String namespace() {
    return requireNonNullElse(metadata.namespace(), "");
  }

  /** Namespace and name. */
  public final ObjectKey key() {
    return new ObjectKey(namespace(), name());
  }

  /** The UID, which tells this object from a recreated object of the same name. */
  public final String uid() {
    return requireNonNullElse(metadata.uid(), "");
  }

  /** The version of the object that this is a copy of. */
  public final String resourceVersion() {
    return requireNonNullElse(metadata.resourceVersion(), "");
  }

  /** The generation, which rises when the spec changes and when the deletion starts. */
  public final long generation() {
    return metadata.generation();
  }

  /** Whether the object has a {@code deletionTimestamp}. */
  public final boolean isDeleting() {
    return metadata.deletionTimestamp() != null;
  }

  /** The object's labels. */
  public final Map<String, String> labels() {
    return metadata.labels();
  }

  /** The object's annotations. */
  public final Map<String, String> annotations() {
    return metadata.annotations();
  }

  /** The object's finalizers. */
  public final List<String> finalizers() {
    return metadata.finalizers();
  }

  /**
   * Decodes any part of the object, as in {@code field(Boolean.class, "spec", "hibernation",
   * "enabled")}. In a list, a step such as {@code "0"} is an index. Fields that the class lacks are
   * ignored.
   *
   * @return empty if the part is absent or null
   */
  public final <T> Optional<T> field(Class<T> type, String... path) {
    return decode(part -> part.as(type), path);
  }

  /** The whole object, as a new tree. */
  @JsonValue
  public final ObjectNode json() {
    return field(ObjectNode.class).orElseThrow();
  }

  /** A copy of the metadata, without the managed fields. Changing it changes nothing. */
  @Override
  public final ObjectMeta getMetadata() {
    return decode(part -> part.without(List.of("managedFields")).as(ObjectMeta.class), "metadata")
        .orElseGet(ObjectMeta::new);
  }

  /** Always fails, since the object is immutable. */
  @Override
  public final void setMetadata(ObjectMeta replacement) {
    throw immutable();
  }

  /** Always fails, since the object is immutable. */
  @Override
  public final boolean addFinalizer(String finalizer) {
    throw immutable();
  }

  /** Always fails, since the object is immutable. */
  @Override
  public final boolean removeFinalizer(String finalizer) {
    throw immutable();
  }

  /** Always fails, since the object is immutable. */
  @Override
  public final OwnerReference addOwnerReference(OwnerReference owner) {
    throw immutable();
  }

  /** Always fails, since the object is immutable. */
  @Override
  public final void removeOwnerReference(String ownerUid) {
    throw immutable();
  }

  private IllegalStateException immutable() {
    return new IllegalStateException(this + " is immutable; send a patch instead");
  }

  /** Does nothing, since the class fixes the version. */
  @Override
  public final void setApiVersion(String version) {}

  /** The elements of the list at a path; none if it is absent. */
  protected final <T> List<T> list(Class<T> type, String... path) {
    return decode(part -> part.elements().stream().map(element -> element.as(type)).toList(), path)
        .orElse(List.of());
  }

  /** Applies a decoder to the part at a path, and names this object in its errors. */
  protected final <T> Optional<T> decode(Function<RawJson, T> decoder, String... path) {
    try {
      RawJson top =
          path.length == 0
              ? null
              : path[0].equals("spec") ? spec : path[0].equals("status") ? status : null;
      return (top == null ? raw().at(path) : top.at(Arrays.copyOfRange(path, 1, path.length)))
          .map(decoder);
    } catch (ExtensionException e) {
      throw new ExtensionException(this + ": " + e.getMessage());
    }
  }

  /** The whole object. A kind that stores parts elsewhere puts them back here. */
  protected RawJson raw() {
    return json;
  }

  /** Whether the other object has the same class and equal JSON, in whatever order. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ApiObject that
        && getClass().equals(that.getClass())
        && metadata.equals(that.metadata)
        && (raw().equals(that.raw()) || json().equals(that.json()));
  }

  @Override
  public int hashCode() {
    return metadata.hashCode();
  }

  /** Kind and key, as messages name the object. */
  @Override
  public String toString() {
    return getKind() + " " + key();
  }
}
