package dev.trowel.core.internal.patch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.ApiObject;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a merge patch on finalizers and annotations that holds only what changes. */
public final class MetadataPatch {
  private final ApiObject object;
  private final ObjectNode patch = Json.object();

  /** An empty patch for this version of an object. */
  public MetadataPatch(ApiObject object) {
    this.object = object;
  }

  /** Adds the finalizer if it is absent. */
  @CanIgnoreReturnValue
  public MetadataPatch addFinalizer(String name) {
    return finalizers(
        object.finalizers().contains(name)
            ? object.finalizers()
            : Stream.concat(object.finalizers().stream(), Stream.of(name)).toList());
  }

  /** Removes the finalizer if it is present. */
  @CanIgnoreReturnValue
  public MetadataPatch removeFinalizer(String name) {
    return finalizers(object.finalizers().stream().filter(other -> !other.equals(name)).toList());
  }

  /** Sets the annotation, or removes it if the value is null. */
  @CanIgnoreReturnValue
  public MetadataPatch setAnnotation(String key, @Nullable String value) {
    if (!Objects.equals(value, object.annotations().get(key))) {
      patch.withObjectProperty("metadata").withObjectProperty("annotations").put(key, value);
    }
    return this;
  }

  /** Removes the annotation if it has this value. */
  @CanIgnoreReturnValue
  public MetadataPatch removeAnnotation(String key, String value) {
    return value.equals(object.annotations().get(key)) ? setAnnotation(key, null) : this;
  }

  /** The patch; empty if nothing changes. */
  public ObjectNode build() {
    return patch;
  }

  /** Replaces all finalizers. */
  @CanIgnoreReturnValue
  public MetadataPatch finalizers(List<String> wanted) {
    if (!wanted.equals(object.finalizers())) {
      wanted.forEach(patch.withObjectProperty("metadata").putArray("finalizers")::add);
    }
    return this;
  }
}
