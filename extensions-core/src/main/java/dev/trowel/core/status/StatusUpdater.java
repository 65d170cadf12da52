package dev.trowel.core.status;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Writer;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.internal.json.ProviderJson;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.options.Copyable;
import dev.trowel.core.internal.status.Report;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.model.ResultField;
import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Clock;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes the status of an extension object of any kind. A controller does this by itself; this
 * class is for reconcilers of your own. Immutable and thread-safe.
 *
 * <p>Each call sends one merge patch that holds only what the call changes, and returns the object
 * as it now is. If the given copy was out of date, the object is read again and the patch repeated.
 * A call raises a {@link KubernetesClientException} if the write fails, with 404 if the object is
 * gone.
 *
 * <p>The custom forms take an edit, which runs after the standard fields are set. It may run more
 * than once. If it throws, nothing is written.
 */
public final class StatusUpdater extends Copyable<StatusUpdater> {
  private final KubernetesClient client;
  private Clock clock = Clock.systemUTC();
  private KnownCodes knownCodes = KnownCodes.none();

  private StatusUpdater(KubernetesClient client) {
    this.client = requireNonNull(client, "client");
  }

  /** An updater that writes through this client. */
  public static StatusUpdater using(KubernetesClient client) {
    return new StatusUpdater(client);
  }

  /** A copy that takes its times from this clock. */
  @CheckReturnValue
  public StatusUpdater withClock(Clock replacement) {
    return copyWith(copy -> copy.clock = requireNonNull(replacement, "clock"));
  }

  /** A copy that looks up codes for errors that carry none. */
  @CheckReturnValue
  public StatusUpdater withKnownCodes(KnownCodes replacement) {
    return copyWith(copy -> copy.knownCodes = requireNonNull(replacement, "knownCodes"));
  }

  /** Reports that an operation is under way. The last error and the observed generation stay. */
  @CanIgnoreReturnValue
  public <R extends ExtensionResource<?, ?>> R processing(
      R resource, OperationType type, String description) {
    return write(resource, Report.processing(type, description), null);
  }

  /** The custom form of {@link #processing(ExtensionResource, OperationType, String)}. */
  @CanIgnoreReturnValue
  public <R extends ExtensionResource<?, ?>> R processing(
      R resource, OperationType type, String description, Consumer<StatusDraft> edit) {
    return write(resource, Report.processing(type, description), edit);
  }

  /** Reports success for the generation of the given copy, and removes the last error. */
  @CanIgnoreReturnValue
  public <R extends ExtensionResource<?, ?>> R success(
      R resource, OperationType type, String description) {
    return write(resource, Report.success(type, description, resource.generation()), null);
  }

  /** The custom form of {@link #success(ExtensionResource, OperationType, String)}. */
  @CanIgnoreReturnValue
  public <R extends ExtensionResource<?, ?>> R success(
      R resource, OperationType type, String description, Consumer<StatusDraft> edit) {
    return write(resource, Report.success(type, description, resource.generation()), edit);
  }

  /**
   * Reports {@code <prefix>: <message>} and the failure's codes, for the generation of the given
   * copy.
   */
  @CanIgnoreReturnValue
  public <R extends ExtensionResource<?, ?>> R error(
      R resource, OperationType type, String prefix, Throwable failure) {
    return write(resource, errorReport(resource, type, prefix, failure), null);
  }

  /** The custom form of {@link #error(ExtensionResource, OperationType, String, Throwable)}. */
  @CanIgnoreReturnValue
  public <R extends ExtensionResource<?, ?>> R error(
      R resource,
      OperationType type,
      String prefix,
      Throwable failure,
      Consumer<StatusDraft> edit) {
    return write(resource, errorReport(resource, type, prefix, failure), edit);
  }

  /** Makes an edit and reports no operation. Nothing is sent if the edit changes nothing. */
  @CanIgnoreReturnValue
  public <R extends ExtensionResource<?, ?>> R update(R resource, Consumer<StatusDraft> edit) {
    return write(resource, null, edit);
  }

  private Report errorReport(
      ApiObject resource, OperationType type, String prefix, Throwable thrown) {
    Failure failure = Failure.of(thrown, knownCodes);
    return Report.error(type, prefix, failure.message(), failure.codes(), resource.generation());
  }

  private <R extends ExtensionResource<?, ?>> R write(
      R resource, @Nullable Report report, @Nullable Consumer<StatusDraft> edit) {
    Instant now = clock.instant();
    Consumer<ObjectNode> change =
        edit == null ? status -> {} : status -> edit.accept(new StatusDraft(resource, status, now));
    // An edit may rewrite a list that others write too.
    Writer.Guard guard = edit == null ? Writer.Guard.IDENTITY : Writer.Guard.VERSION;
    Writer<R> writer = ApiClient.of(client).writer(resource);
    return report == null
        ? writer.editStatusJson(guard, change)
        : writer.patch(Writer.Part.STATUS, guard, current -> report.patchFor(current, now, change));
  }

  /** The status that is about to be written. Each change to the draft goes into the same patch. */
  public static final class StatusDraft {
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
}
