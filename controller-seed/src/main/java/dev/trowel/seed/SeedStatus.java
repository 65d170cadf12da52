package dev.trowel.seed;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.Writer;
import dev.trowel.core.internal.failure.Failure;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.internal.status.StatusPatches;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.model.LastOperation;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.model.Seed;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.io.InputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The status writes of one pass. Thread-safe. */
final class SeedStatus {
  private static final Logger LOG = LoggerFactory.getLogger(SeedStatus.class);
  private static final Duration PROGRESS_PAUSE = Duration.ofSeconds(5);

  private final Writer<Seed> writer;
  private final SeedSettings settings;
  private final Manager manager;
  private final @Nullable String version;
  private final long generation;
  private final OperationType type;
  private int percent;

  /** The newest report that has not been written, and the timer that runs while none may be. */
  private @Nullable Runnable heldBack;

  private @Nullable Future<?> pause;
  private boolean quiet;

  SeedStatus(
      Writer<Seed> writer, SeedSettings settings, Manager manager, @Nullable String version) {
    this.writer = writer;
    this.settings = settings;
    this.manager = manager;
    this.version = version;
    this.generation = writer.current().generation();
    this.type = writer.current().isDeleting() ? OperationType.DELETE : OperationType.RECONCILE;
  }

  static Condition bootstrapped(ConditionStatus status, String reason, String message) {
    return Condition.of("Bootstrapped", status, reason, message);
  }

  synchronized void start() {
    report(
        OperationState.PROCESSING,
        0,
        type.equals(OperationType.DELETE)
            ? "Deletion of Seed cluster in progress."
            : "Reconciliation of Seed cluster initialized.",
        this::describe);
  }

  synchronized void succeed() {
    report(
        OperationState.SUCCEEDED,
        100,
        "Seed cluster has been successfully reconciled.",
        this::describe);
  }

  /** A null condition keeps the stored one. */
  synchronized void fail(String error, @Nullable Condition condition) {
    report(
        OperationState.ERROR,
        percent,
        error + " Operation will be retried.",
        status -> {
          describe(status);
          if (condition != null) {
            StatusPatches.setCondition(status, condition, settings.clock().instant());
          }
        });
  }

  void set(Condition condition) {
    edit(status -> StatusPatches.setCondition(status, condition, settings.clock().instant()));
  }

  void edit(Consumer<ObjectNode> change) {
    writer.patch(Api.Part.STATUS, Writer.Guard.VERSION, now -> StatusPatches.editing(now, change));
  }

  /** The first report is written at once, and then the latest after each pause. */
  synchronized void progress(int reached, String description) {
    heldBack =
        () ->
            report(
                OperationState.PROCESSING,
                Math.max(0, Math.min(100, reached)),
                description,
                status -> {});
    if (pause == null) {
      flushProgress();
    }
  }

  /** No progress is written from here on. */
  synchronized void endProgress() {
    quiet = true;
    if (pause != null) {
      pause.cancel(false);
    }
  }

  private synchronized void flushProgress() {
    Runnable write = heldBack;
    heldBack = null;
    pause = null;
    if (write != null && !quiet) {
      pause = manager.tasks().after(PROGRESS_PAUSE, this::flushProgress);
      try {
        write.run();
      } catch (RuntimeException e) {
        LOG.warn("The progress could not be written: {}", Failure.messageOf(e));
      }
    }
  }

  private void report(
      OperationState state, int progress, String description, Consumer<ObjectNode> more) {
    writer.patch(
        Api.Part.STATUS,
        Writer.Guard.VERSION,
        now -> {
          ObjectNode patch = StatusPatches.editing(now, more);
          patch
              .withObjectProperty("status")
              .set(
                  "lastOperation",
                  Json.tree(
                      new LastOperation(
                          type,
                          state,
                          progress,
                          description,
                          settings.clock().instant().truncatedTo(ChronoUnit.SECONDS))));
          return patch;
        });
    percent = progress;
  }

  private void describe(ObjectNode status) {
    status.set("observedGeneration", Json.tree(generation));
    status.withObjectProperty("gardener").setAll(settings.identity());
    status.put(
        "kubernetesVersion",
        version != null ? version : status.path("kubernetesVersion").asText("<unknown>"));
    status.remove("clientCertificateExpirationTimestamp");
    certificateExpiry(manager.client().getConfiguration())
        .ifPresent(time -> status.put("clientCertificateExpirationTimestamp", time.toString()));
    settings.capacity().writeTo(status);
  }

  @SuppressWarnings("JavaUtilDate") // The certificate has no other form of it.
  static Optional<Instant> certificateExpiry(Config garden) {
    if (Strings.isNullOrEmpty(garden.getClientCertData())
        && Strings.isNullOrEmpty(garden.getClientCertFile())) {
      return Optional.empty();
    }
    try (InputStream pem =
        io.fabric8.kubernetes.client.internal.CertUtils.getInputStreamFromDataOrFile(
            Strings.emptyToNull(garden.getClientCertData()), garden.getClientCertFile())) {
      return Optional.of(
          ((X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(pem))
              .getNotAfter()
              .toInstant());
    } catch (IOException | CertificateException e) {
      throw new ExtensionException("the garden's client certificate cannot be read", e);
    }
  }
}
