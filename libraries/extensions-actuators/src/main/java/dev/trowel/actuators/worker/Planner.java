package dev.trowel.actuators.worker;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.trowel.actuators.internal.pool.PoolHashes;
import dev.trowel.actuators.internal.pool.ZoneShare;
import dev.trowel.actuators.worker.pool.Pools;
import dev.trowel.core.Context;
import dev.trowel.core.SecretData;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.name.Names;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.kinds.Worker;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Computes and checks all that a Worker's pools need. It writes nothing. */
record Planner(String provider, Machines.Specs specs, boolean regionAsZone) {
  private static final Logger LOG = LoggerFactory.getLogger(Planner.class);

  /**
   * What is wanted.
   *
   * @param userData by pool
   * @param updateHashes of the in-place pools
   */
  record Plan(
      String provider,
      List<Group> groups,
      Map<String, byte[]> userData,
      Map<String, String> updateHashes) {
    /** The class of each deployment. */
    Map<String, String> classes() {
      return groups.stream().collect(toMap(Group::name, Group::className));
    }
  }

  Plan plan(MachineContext call) throws InterruptedException {
    Plan plan = new Plan(provider, new ArrayList<>(), new HashMap<>(), new HashMap<>());
    Steps.run(
        "failed to generate the machine deployments",
        () -> {
          credentialsOf(call.worker());
          // Without it the hashes would lack the rotation times, and every pool would roll.
          Shoot shoot = call.cluster().requireShoot();
          for (Worker.Pool pool : call.worker().spec().pools()) {
            try {
              add(plan, pool, shoot, call);
            } catch (InterruptedException | CancellationException e) {
              throw e;
            } catch (Exception e) {
              String prefix = "worker pool \"%s\"".formatted(pool.name());
              throw Failure.messageOf(e).contains(prefix) ? e : new ExtensionException(prefix, e);
            }
          }
          requireDistinct(plan.groups());
        });
    return plan;
  }

  /** Call it when a deployment gets a class; in every reconcile it would be noise. */
  static void warnIfItDrainsFirst(String namespace, Group group) {
    if (!group.pool().updatesInPlace()
        && group.share().maximum() > 0
        && isZero(group.share().maxSurge())
        && isZero(group.share().maxUnavailable())) {
      LOG.warn(
          "Worker pool {} in {} has neither maxSurge nor maxUnavailable left for zone {}, so an"
              + " update there drains a node before its replacement exists; raise maxSurge to the"
              + " number of zones",
          group.pool().name(),
          namespace,
          group.zone());
    }
  }

  private static void requireDistinct(List<Group> groups) {
    Set<String> names = new HashSet<>();
    Set<String> classes = new HashSet<>();
    for (Group group : groups) {
      if (!names.add(group.name()) || !classes.add(group.className())) {
        throw new ExtensionException(
            "worker pool \"%s\": name: the machine deployment %s or its class %s is wanted twice"
                .formatted(group.pool().name(), group.name(), group.className()));
      }
    }
  }

  static ObjectKey credentialsOf(Worker worker) {
    return Mcm.secretAt(worker, "spec", "secretRef")
        .orElseThrow(() -> new ExtensionException("spec.secretRef.name: Required value"));
  }

  private void add(Plan plan, Worker.Pool pool, Shoot shoot, MachineContext call) throws Exception {
    check(pool);
    plan.userData().put(pool.name(), userData(pool, call.call()));
    if (pool.updatesInPlace()) {
      plan.updateHashes().put(pool.name(), PoolHashes.update(pool, shoot));
    }
    List<String> zones =
        pool.zones().isEmpty() && regionAsZone
            ? List.of(call.worker().spec().region())
            : pool.zones();
    if (zones.isEmpty()) {
      throw new ExtensionException(
          "zones: Required value: a pool needs at least one zone", ErrorCode.CONFIGURATION_PROBLEM);
    }
    for (int index = 0; index < zones.size(); index++) {
      MachineSpec spec = specs.specFor(pool, zones.get(index), call);
      PoolHashes.Extras extras =
          new PoolHashes.Extras(
              spec.hash, spec.inPlaceHash, requireNonNullElse(spec.v1Hash, spec.hash));
      String hash = PoolHashes.of(pool, shoot, extras, call.call().gardenerVersion());
      plan.groups().add(group(pool, zones, index, call.technicalId(), spec, hash));
    }
  }

  /** Pure. */
  static Group group(
      Worker.Pool pool,
      List<String> zones,
      int index,
      String technicalId,
      MachineSpec spec,
      String hash) {
    String name =
        requireNonNullElse(
            spec.deploymentName, technicalId + "-" + pool.name() + "-z" + (index + 1));
    String className = spec.className == null ? name + "-" + hash : spec.className.apply(hash);
    for (String each : List.of(name, className)) {
      if (!Names.isSubdomain(each)) {
        throw new ExtensionException(
            "name: \"%s\" is not a valid name for an object".formatted(each));
      }
    }
    return new Group(
        name,
        className,
        pool,
        zones.get(index),
        share(pool, index, zones.size(), spec.wholeUpdateLimits),
        spec);
  }

  private static ZoneShare share(Worker.Pool pool, int index, int zones, boolean wholeLimits) {
    ZoneShare own = ZoneShare.of(pool, index, zones);
    ZoneShare limits = wholeLimits ? ZoneShare.of(pool, 0, 1) : own;
    return new ZoneShare(
        own.minimum(),
        own.maximum(),
        limits.maxSurge(),
        limits.maxUnavailable(),
        own.autoPreserveFailedMachineMax());
  }

  private static void check(Worker.Pool pool) {
    if (pool.minimum() < 0 || pool.maximum() < pool.minimum()) {
      throw new ExtensionException(
          "minimum: %d is not between 0 and the maximum, %d"
              .formatted(pool.minimum(), pool.maximum()));
    }
    if (pool.volume() != null) {
      Pools.diskSize(pool);
    }
    pool.dataVolumes().forEach(volume -> Pools.diskSize(pool, volume));
  }

  private static byte[] userData(Worker.Pool pool, Context context) {
    SecretKeySelector ref = pool.userDataSecretRef();
    if (ref == null || requireNonNullElse(ref.getName(), "").isEmpty() || ref.getKey() == null) {
      throw new ExtensionException("userDataSecretRef: a name and a key are required");
    }
    SecretData secret;
    try {
      secret = context.secret(ref.getName());
    } catch (ExtensionException e) {
      throw new ExtensionException("userDataSecretRef", e);
    }
    byte[] value = secret.keys().contains(ref.getKey()) ? secret.bytes(ref.getKey()) : new byte[0];
    if (value.length == 0) {
      throw new ExtensionException(
          "userDataSecretRef: user data secret %s for worker pool %s has no %s field or it's empty"
              .formatted(ref.getName(), pool.name(), ref.getKey()));
    }
    return value;
  }

  private static boolean isZero(IntOrString limit) {
    return Set.of("0", "0%").contains(String.valueOf(limit.getValue()));
  }
}
