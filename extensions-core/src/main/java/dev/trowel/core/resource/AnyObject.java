package dev.trowel.core.resource;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.json.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An object of any kind, left as JSON. */
public final class AnyObject extends ApiObject {
  private final @Nullable ResourceKind<?> source;

  AnyObject(@Nullable ResourceKind<?> source, RawJson json) {
    super(json);
    this.source = source;
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  AnyObject(RawJson json) {
    this(null, json);
  }

  /** The object that a tree holds, which should have an {@code apiVersion} and a {@code kind}. */
  public static AnyObject of(JsonNode json) {
    return new AnyObject(RawJson.of(Json.text(json)));
  }

  /** The kind that it was read as; empty if it did not come from a server. */
  public Optional<ResourceKind<AnyObject>> resourceKind() {
    return Optional.ofNullable(source).map(ResourceKind::untyped);
  }

  @Override
  public String getKind() {
    return source == null ? field(String.class, "kind").orElse("") : source.kind();
  }

  @Override
  public String getApiVersion() {
    return source == null ? field(String.class, "apiVersion").orElse("") : source.apiVersion();
  }
}
