package dev.trowel.core.internal.lifecycle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.Context;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.Writer;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.json.ProviderJson;
import dev.trowel.core.internal.runtime.Cancellation;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.internal.status.StatusPatches;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.ResultField;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@link Context} of one pass. */
final class PassContext<R extends ExtensionResource<?, ?>> extends PassSurroundings
    implements Context {
  private static final Logger LOG = LoggerFactory.getLogger(PassContext.class);

  private final ExtensionKind<R> kind;
  private final Writer<R> writer;
  private final Cancellation cancellation;
  private final Supplier<R> resource;
  private final Map<String, JsonNode> statusFields = new ConcurrentHashMap<>();
  private final Map<ResultField<?>, Object> results = new ConcurrentHashMap<>();

  /** The resource is the version that the provider's code is handed. */
  PassContext(
      Manager manager,
      ExtensionKind<R> kind,
      Writer<R> writer,
      Supplier<R> resource,
      Supplier<Optional<Cluster>> cluster,
      Cancellation cancellation) {
    super(manager, resource, cluster);
    this.kind = kind;
    this.writer = writer;
    this.cancellation = cancellation;
    this.resource = resource;
  }

  R resource() {
    return resource.get();
  }

  /** What rides in the patch with the outcome. */
  Map<String, JsonNode> statusFields() {
    return statusFields;
  }

  @SuppressWarnings("unchecked") // It was set under this field.
  <T> Optional<T> result(ResultField<T> field) {
    return Optional.ofNullable((T) results.get(field));
  }

  @Override
  public <T> T providerConfig(Class<T> type) {
    return resource().providerConfig(type);
  }

  @Override
  public <T> Optional<T> state(Class<T> type) {
    return writer.current().state(type);
  }

  @Override
  public void saveState(Object state) {
    requireOpen();
    if (cancellation.isAtLeast(Cancellation.Reason.LEASE_LOST)) {
      throw new CancellationException(
          "the state was not saved, because another replica may be the leader by now");
    }
    if (kind.is(Trait.STATE_IS_THE_GARDENLETS)) {
      LOG.warn(
          "{} saves a state, but the gardenlet clears it after each success, and refuses to restore"
              + " an object with such a state; use the provider status",
          resource());
    }
    ObjectNode encoded = ProviderJson.encode(state);
    writer.patch(
        Api.Part.STATUS,
        Writer.Guard.IDENTITY,
        now -> StatusPatches.editing(now, status -> status.set("state", encoded)));
  }

  @Override
  public void setProviderStatus(Object status) {
    requireOpen();
    statusFields.put("providerStatus", ProviderJson.encode(status));
  }

  @Override
  public <T> void set(ResultField<T> field, T value) {
    requireOpen();
    JsonNode encoded = field.encode(resource(), value);
    results.put(field, value);
    if (field.isStatusField()) {
      statusFields.put(field.name(), encoded);
    }
  }

  @Override
  public boolean isCancelled() {
    return cancellation.isCancelled();
  }

  @Override
  public void onCancel(Runnable action) {
    cancellation.onCancel(action);
  }
}
