package dev.trowel.actuators.internal.pool;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.trowel.actuators.worker.pool.Pools;
import dev.trowel.components.checksum.Checksums;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.version.Versions;
import dev.trowel.kinds.Worker;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pool's hashes. They equal Gardener's, since a hash that differs replaces every node. */
public final class PoolHashes {
  private static final int NAME_DIGITS = 5;
  private static final int UPDATE_DIGITS = 16;
  private static final DateTimeFormatter GO_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss '+0000 UTC'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /**
   * What a provider adds to the hash in a class's name.
   *
   * @param v1 for a rolling pool without a {@code nodeAgentSecretName}
   */
  public record Extras(List<String> rolling, List<String> inPlace, List<String> v1) {
    /** Nothing. */
    public static final Extras NONE = new Extras(List.of(), List.of(), List.of());
  }

  record Rollout(@Nullable String name, @Nullable Instant lastInitiationTime) {}

  record Rotation(@Nullable Instant lastInitiationTime, List<Rollout> pendingWorkersRollouts) {
    /** A pool that has yet to be rolled keeps the time that it has, even if that is none. */
    Optional<Instant> timeFor(Worker.Pool pool) {
      return Optional.ofNullable(
          pendingWorkersRollouts.stream()
              .filter(pending -> pool.name().equals(pending.name()))
              .findFirst()
              .orElse(new Rollout(null, lastInitiationTime))
              .lastInitiationTime());
    }
  }

  record KubeProxy(boolean enabled, @Nullable String mode) {}

  private PoolHashes() {}

  /**
   * The hash in the names of a pool's classes. A pool without a {@code nodeAgentSecretName} is
   * hashed as Gardener did up to v1.145, unless the gardenlet is known to be newer.
   *
   * @throws ExtensionException naming the pool and the field
   */
  public static String of(
      Worker.Pool pool, Shoot shoot, Extras extras, Optional<String> gardenerVersion) {
    List<String> items = new ArrayList<>();
    if (pool.nodeAgentSecretName() != null) {
      items.add(pool.nodeAgentSecretName());
    } else if (gardenerVersion.filter(PoolHashes::namesAgentSecrets).isPresent()) {
      throw new ExtensionException(
          "missing node-agent secret name for worker pool \"" + pool.name() + "\"");
    } else if (!pool.updatesInPlace()) {
      return v1(pool, shoot, extras.v1());
    }
    if (pool.updatesInPlace()) {
      items.add(update(pool, shoot));
    }
    items.addAll(pool.updatesInPlace() ? extras.inPlace() : extras.rolling());
    return digest(items, NAME_DIGITS);
  }

  /** The hash of what an update in place can change, for {@link Worker#IN_PLACE_UPDATES}. */
  public static String update(Worker.Pool pool, Shoot shoot) {
    List<String> items = new ArrayList<>();
    items.add(minor(pool, requireNonNullElse(pool.kubernetesVersion(), "")));
    items.add(Optional.ofNullable(pool.machineImage()).map(Shoot.Image::version).orElse(""));
    items.addAll(rotations(pool, shoot));
    items.addAll(KubeletStrings.of(pool));
    return digest(items, UPDATE_DIGITS);
  }

  static String v1(Worker.Pool pool, Shoot shoot, List<String> extras) {
    String minor =
        minor(
            pool,
            Optional.ofNullable(pool.kubernetesVersion()).or(shoot::kubernetesVersion).orElse(""));
    Optional<Shoot.Image> image = Optional.ofNullable(pool.machineImage());
    Optional<Worker.Volume> volume = Optional.ofNullable(pool.volume());
    List<String> items = new ArrayList<>(List.of(minor, pool.machineType()));
    items.add(image.map(Shoot.Image::name).orElse("") + image.map(Shoot.Image::version).orElse(""));
    volume.map(Worker.Volume::size).ifPresent(items::add);
    volume.map(Worker.Volume::type).ifPresent(items::add);
    Pools.rawProviderConfig(pool).ifPresent(items::add);
    items.addAll(extras);
    containerRuntime(pool, shoot).ifPresent(items::add);
    items.addAll(rotations(pool, shoot));
    if (rollsForNodeLocalDns(shoot, minor)) {
      items.add("node-local-dns");
    }
    return digest(items, NAME_DIGITS);
  }

  private static boolean namesAgentSecrets(String gardenerVersion) {
    try {
      return Versions.compare(gardenerVersion, ">=", "1.146");
    } catch (IllegalArgumentException e) {
      throw new ExtensionException("--gardener-version", e);
    }
  }

  private static Optional<String> containerRuntime(Worker.Pool pool, Shoot shoot) {
    int index = shoot.workers().stream().map(Shoot.WorkerPool::name).toList().indexOf(pool.name());
    return index < 0
        ? Optional.empty()
        : shoot.field(
            String.class, "spec", "provider", "workers", String.valueOf(index), "cri", "name");
  }

  private static boolean rollsForNodeLocalDns(Shoot shoot, String minor) {
    return shoot
            .field(Boolean.class, "spec", "systemComponents", "nodeLocalDNS", "enabled")
            .orElse(false)
        && (Versions.compare(minor, "<", "1.34")
            || shoot
                .field(KubeProxy.class, "spec", "kubernetes", "kubeProxy")
                .filter(new KubeProxy(true, "IPVS")::equals)
                .isPresent());
  }

  private static List<String> rotations(Worker.Pool pool, Shoot shoot) {
    return Stream.of("certificateAuthorities", "serviceAccountKey")
        .flatMap(
            name -> shoot.field(Rotation.class, "status", "credentials", "rotation", name).stream())
        .flatMap(rotation -> rotation.timeFor(pool).stream())
        .map(GO_TIME::format)
        .toList();
  }

  private static String minor(Worker.Pool pool, String version) {
    try {
      String[] numbers = (Versions.normalize(version) + ".0").split("\\.", 3);
      return Integer.parseInt(numbers[0]) + "." + Integer.parseInt(numbers[1]);
    } catch (IllegalArgumentException e) {
      throw PoolErrors.in(
          pool, "kubernetesVersion", "\"" + version + "\" is not a version such as 1.33.2");
    }
  }

  private static String digest(List<String> items, int digits) {
    return Checksums.sha256(items.stream().map(Checksums::sha256).collect(joining()))
        .substring(0, digits);
  }
}
