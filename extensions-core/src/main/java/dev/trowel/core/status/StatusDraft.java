package dev.trowel.core.status;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.json.ProviderJson;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.ResultField;
import java.time.Instant;

/** The status that is about to be written. Whatever is changed here goes into the same patch. */
public final class StatusDraft {
  private final ExtensionResource<?, ?> resource;
  private final ObjectNode status;
  private final Instant now;

  StatusDraft(ExtensionResource<?, ?> resource, ObjectNode status, Instant now) {
    this.resource = resource;
    this.status = status;
    this.now = now;
  }

  /** Sets one of the kind's own fields. */
  public <T> void set(ResultField<T> field, T value) {
    status.set(field.name(), field.encode(resource, value));
  }

  /** Replaces {@code providerStatus} with a value that is written as a JSON object. */
  public void setProviderStatus(Object value) {
    status.set("providerStatus", ProviderJson.encode(value));
  }

  /** Replaces {@code state} with a value that is written as a JSON object. */
  public void setState(Object value) {
    status.set("state", ProviderJson.encode(value));
  }

  /** Replaces or appends the condition of this type, with its times set, and keeps all others. */
  public void setCondition(Condition condition) {
    condition.storeIn(status, now);
  }

  /** The status itself, for changes that have no method. */
  public ObjectNode json() {
    return status;
  }
}
