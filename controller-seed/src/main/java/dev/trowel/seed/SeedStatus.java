package dev.trowel.seed;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.trowel.core.client.Writer;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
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
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The status writes of one reconcile. */
final class SeedStatus {

  private final Writer<Seed> writer;
  private final SeedSettings settings;
  private final Config garden;
  private final @Nullable String version;
  private final long generation;
  private final OperationType type;
  private volatile int percent;

  SeedStatus(Writer<Seed> writer, SeedSettings settings, Config garden, @Nullable String version) {
    this.writer = writer;
    this.settings = settings;
    this.garden = garden;
    this.version = version;
    this.generation = writer.current().generation();
    this.type = writer.current().isDeleting() ? OperationType.DELETE : OperationType.RECONCILE;
  }

  static Condition bootstrapped(ConditionStatus status, String reason, String message) {
    return Condition.of("Bootstrapped", status, reason, message);
  }

  void start() {
    report(
        OperationState.PROCESSING,
        0,
        type.equals(OperationType.DELETE)
            ? "Deletion of Seed cluster in progress."
            : "Reconciliation of Seed cluster initialized.",
        this::describe);
  }

  void succeed() {
    report(
        OperationState.SUCCEEDED,
        100,
        "Seed cluster has been successfully reconciled.",
        this::describe);
  }

  /** A null condition keeps the stored one. */
  void fail(String error, @Nullable Condition condition) {
    report(
        OperationState.ERROR,
        percent,
        error + " Operation will be retried.",
        status -> {
          describe(status);
          if (condition != null) {
            condition.storeIn(status, settings.clock().instant());
          }
        });
  }

  void set(Condition condition) {
    edit(status -> condition.storeIn(status, settings.clock().instant()));
  }

  void edit(Consumer<ObjectNode> change) {
    writer.editStatusJson(Writer.Guard.VERSION, change);
  }

  void progress(int reached, String description) {
    report(OperationState.PROCESSING, reached, description, status -> {});
  }

  private void report(
      OperationState state, int progress, String description, Consumer<ObjectNode> more) {
    Instant now = settings.clock().instant().truncatedTo(ChronoUnit.SECONDS);
    ObjectNode operation =
        (ObjectNode) Json.tree(new LastOperation(type, state, progress, description, now));
    edit(more.andThen(status -> status.withObjectProperty("lastOperation").setAll(operation)));
    percent = progress;
  }

  private void describe(ObjectNode status) {
    status.set("observedGeneration", Json.tree(generation));
    status.withObjectProperty("gardener").setAll(settings.identity());
    status.put(
        "kubernetesVersion",
        version != null ? version : status.path("kubernetesVersion").asText("<unknown>"));
    status.remove("clientCertificateExpirationTimestamp");
    certificateExpiry(garden)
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
