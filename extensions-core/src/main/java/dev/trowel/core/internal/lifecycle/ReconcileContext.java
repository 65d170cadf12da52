package dev.trowel.core.internal.lifecycle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import dev.trowel.core.Context;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Events;
import dev.trowel.core.client.Source;
import dev.trowel.core.client.Waits;
import dev.trowel.core.client.Writer;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.json.ProviderJson;
import dev.trowel.core.internal.shared.shoot.CallSurroundings;
import dev.trowel.core.internal.shared.wait.Polling;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.ResultField;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.reconcile.Setup;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@link Context} of one reconcile. */
final class ReconcileContext<R extends ExtensionResource<?, ?>> extends CallSurroundings
    implements Context {
  private static final Logger LOG = LoggerFactory.getLogger(ReconcileContext.class);

  private final ExtensionKind<R> kind;
  private final Pass pass;
  private final Setup setup;
  private final Events events;
  private final Writer<R> writer;
  private final StatusWrites<R> status;
  private final CurrentRequest<R> request;
  private final R resource;
  private final Map<ResultField<?>, Object> results = new ConcurrentHashMap<>();

  /** The provider's code is handed the version that the writer has now. */
  ReconcileContext(
      ExtensionKind<R> kind,
      Pass pass,
      Setup setup,
      Events events,
      Writer<R> writer,
      StatusWrites<R> status,
      CurrentRequest<R> request) {
    super(pass, setup.clients(), writer.current(), Optional.empty());
    this.request = request;
    this.kind = kind;
    this.pass = pass;
    this.setup = setup;
    this.events = events;
    this.writer = writer;
    this.status = status;
    this.resource = writer.current();
    status.watchOverrun(pass, request::isSuperseded, resource.generation());
  }

  R resource() {
    return resource;
  }

  boolean isSuperseded() {
    return request.isSuperseded();
  }

  @Override
  public Optional<Cluster> findCluster() {
    return request.cluster(resource);
  }

  @SuppressWarnings("unchecked") // It was set under this field.
  <T> Optional<T> result(ResultField<T> field) {
    return Optional.ofNullable((T) results.get(field));
  }

  @Override
  public <T> T providerConfig(Class<T> type) {
    return resource.providerConfig(type);
  }

  @Override
  public <T> Optional<T> state(Class<T> type) {
    return writer.current().state(type);
  }

  @Override
  public void saveState(Object state) {
    requireOpen();
    if (kind.is(Trait.STATE_IS_THE_GARDENLETS)) {
      LOG.warn(
          "{} saves a state, but the gardenlet clears it after each success, and refuses to restore"
              + " an object with such a state; use the provider status",
          resource);
    }
    ObjectNode encoded = ProviderJson.encode(state);
    writer.editStatusJson(Writer.Guard.IDENTITY, json -> json.set("state", encoded));
  }

  @Override
  public void setProviderStatus(Object value) {
    requireOpen();
    status.results.put("providerStatus", ProviderJson.encode(value));
  }

  @Override
  public <T> void set(ResultField<T> field, T value) {
    requireOpen();
    JsonNode encoded = field.encode(resource, value);
    results.put(field, value);
    if (field.isStatusField()) {
      status.results.put(field.name(), encoded);
    }
  }

  @Override
  public Optional<String> gardenerVersion() {
    return setup.gardenerVersion();
  }

  @Override
  public Optional<ApiClient> garden() {
    return setup.garden();
  }

  @Override
  public void storeResults() {
    requireOpen();
    status.writeResults();
  }

  @Override
  public <E extends Exception> void await(Duration limit, Waits.Check<E> check)
      throws InterruptedException, E {
    Stopwatch waited = Stopwatch.createStarted();
    Object wait = new Object();
    try {
      request.await(
          resource,
          limit,
          () -> {
            Optional<String> reason = check.reasonNotReady().map(redactor()::clean);
            if (waited.elapsed().compareTo(Polling.QUIET_TIME) >= 0) {
              reason.ifPresent(text -> status.shown.waiting(wait, text));
            }
            return reason;
          });
    } finally {
      if (!pass.isCancelled()) {
        status.shown.ended(wait);
      }
    }
  }

  @Override
  public <T extends HasMetadata> List<T> watched(Source<T> source, String namespace)
      throws InterruptedException {
    return pass.watched(source, namespace);
  }

  @Override
  public void setCondition(Condition found) {
    requireOpen();
    status.conditions.add(
        new Condition(
            found.type(),
            found.status(),
            found.reason(),
            redactor().clean(found.message()),
            found.codes(),
            null,
            null));
  }

  @Override
  public void event(String reason, String message) {
    events.normal(resource, reason, redactor().clean(message));
  }

  @Override
  public void warning(String reason, String message) {
    String redacted = redactor().clean(message);
    LOG.warn("{}: {}: {}", resource, reason, redacted); // An Event is deleted with its namespace.
    events.warning(resource, reason, redacted);
  }

  @Override
  public void progress(int percent, String description) {
    status.shown.reached(percent, redactor().clean(description));
  }

  @Override
  public Executor executor() {
    return setup.tasks();
  }

  @Override
  public boolean isCancelled() {
    return pass.isCancelled();
  }

  @Override
  public void onCancel(Runnable action) {
    pass.onCancel(reason -> action.run());
  }
}
