package dev.trowel.actuators.worker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.Context;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.Shoot;
import dev.trowel.kinds.Worker;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Gives a provider's {@link Machines.Specs} and hooks the Worker, its images and its provider
 * status during one call of the actuator. Thread-safe.
 */
public final class MachineContext {
  private static final String IMAGES = "machineImages";

  private final Worker worker;
  private final Context call;
  private final JsonNode storedImages;
  private final ObjectNode status;
  private final Set<JsonNode> usedImages = new LinkedHashSet<>();

  MachineContext(Worker worker, Context call) {
    this.worker = worker;
    this.call = call;
    this.status =
        worker.field(ObjectNode.class, "status", "providerStatus").orElseGet(Json::object);
    this.storedImages = status.path(IMAGES);
  }

  /** Returns the Worker, with the region, the SSH key and the Infrastructure's status. */
  public Worker worker() {
    return worker;
  }

  /** Returns the shoot, seed and CloudProfile. */
  public Cluster cluster() {
    return call.cluster();
  }

  /** Returns the context of the actuator's call, with the credentials and the clients. */
  public Context call() {
    return call;
  }

  /** Returns the shoot's {@code status.technicalID}, or else the Worker's namespace. */
  public String technicalId() {
    return cluster()
        .shoot()
        .flatMap(Shoot::technicalId)
        .filter(id -> !id.isEmpty())
        .orElse(worker.namespace());
  }

  /**
   * Returns the provider status of the shoot's Infrastructure. Fields that the class lacks are
   * ignored.
   *
   * @throws ExtensionException if the Worker has none
   */
  public <T> T infrastructure(Class<T> type) {
    return worker
        .infrastructureProviderStatus(type)
        .orElseThrow(
            () -> new ExtensionException("spec.infrastructureProviderStatus: Required value"));
  }

  /**
   * Finds a pool's image in the CloudProfile's {@code providerConfig}, or else in the Worker's
   * status, where the images in use are stored because profiles drop old versions.
   *
   * <p>It reads the layout that Gardener's providers share: {@code machineImages[].versions[]}, in
   * which there may be {@code capabilityFlavors[]}, and in either there may be {@code regions[]}.
   * An entry inherits the fields of the entries around it. It is chosen by region, and by its
   * {@code architecture} or {@code capabilities}. Where the region has no entry, a version or
   * flavour that itself has a field of the type, such as a name that holds in all regions, is
   * taken.
   *
   * @param type the fields that identify an image in the cloud, such as {@code record Ami(String
   *     ami)}
   * @throws ExtensionException if there is no such image
   */
  public <I> I image(Worker.Pool pool, Class<I> type) {
    Images known = images();
    return use(known.find(pool, known.offers(pool, type), type), type);
  }

  /**
   * Does what {@link #image(Worker.Pool, Class)} does, for a profile with another layout.
   *
   * @param offers what the profile has for the pool's image name and version in this region. Each
   *     is written as a JSON object, which may have an {@code architecture} or {@code
   *     capabilities}.
   */
  public <I> I image(Worker.Pool pool, Class<I> type, List<?> offers) {
    return use(images().find(pool, offers.stream().map(Json::tree).toList(), type), type);
  }

  /**
   * Returns a field of the Worker's provider status, as it was last set in this call or an earlier
   * one.
   */
  public synchronized <T> Optional<T> status(String field, Class<T> type) {
    return Optional.ofNullable(status.get(field))
        .filter(value -> !value.isNull())
        .map(value -> Json.convert(value, type));
  }

  /**
   * Sets a field of the Worker's provider status and keeps the others, such as the images. It is
   * stored before the wait for machines, and with the outcome of the call, good or bad. A new
   * status has the kind {@code WorkerStatus} and the API version of the CloudProfile's {@code
   * providerConfig}.
   */
  public synchronized void setStatus(String field, Object value) {
    if (!status.has("apiVersion")) {
      cluster()
          .cloudProfile()
          .flatMap(profile -> profile.field(String.class, "spec", "providerConfig", "apiVersion"))
          .ifPresent(version -> status.put("apiVersion", version).put("kind", "WorkerStatus"));
    }
    call.setProviderStatus(status.set(field, Json.tree(value)));
  }

  /**
   * Replaces the stored images with those that were asked for. Call it once all pools are computed.
   */
  synchronized void storeImages() {
    if (!usedImages.isEmpty()) {
      setStatus(IMAGES, usedImages);
    }
  }

  /**
   * Ends the call if the server has a newer spec or request than the one that it serves. The
   * Worker's watch would show the change too, but it may lag, and a deleted machine does not come
   * back.
   */
  void requireCurrent() {
    boolean isStored = !worker.resourceVersion().isEmpty(); // That of a FakeContext is not.
    if (isStored
        && call.seed().get(Worker.class, worker.key()).filter(this::asksTheSame).isEmpty()) {
      throw new ExtensionException(
              "the Worker has changed during the reconcile, which therefore starts again")
          .retryAfter(Duration.ofMillis(100));
    }
  }

  private boolean asksTheSame(Worker now) {
    return now.uid().equals(worker.uid())
        && now.generation() == worker.generation()
        && Stream.of(Annotations.OPERATION, Annotations.TIMESTAMP)
            .allMatch(key -> Annotations.get(now, key).equals(Annotations.get(worker, key)));
  }

  private Images images() {
    return new Images(cluster().cloudProfile(), storedImages, worker.spec().region());
  }

  private synchronized <I> I use(JsonNode entry, Class<I> type) {
    usedImages.add(entry);
    return Json.convert(entry, type);
  }
}
