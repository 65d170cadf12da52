package dev.trowel.testkit.internal.machines;

import static java.util.stream.Collectors.toUnmodifiableSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.MachineCloud;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The VMs behind the Machines, and the trouble that a test has ordered for them. Thread-safe. */
public final class Vms {
  /** When each is up. */
  private final Map<ObjectKey, Instant> existing = new ConcurrentHashMap<>();

  /** When each Machine that is being deleted is drained. */
  private final Map<ObjectKey, Instant> draining = new ConcurrentHashMap<>();

  public final Map<String, String> failingPrefixes = new ConcurrentHashMap<>();
  public final Set<String> heldPrefixes = ConcurrentHashMap.newKeySet();
  public final Set<String> selected = ConcurrentHashMap.newKeySet();
  public volatile @Nullable MachineCloud cloud;
  public volatile Duration bootTime = Duration.ZERO;
  public volatile Duration deletionTime = Duration.ZERO;
  public volatile boolean onlyAcknowledging;

  public Set<String> names() {
    return existing.keySet().stream().map(ObjectKey::name).collect(toUnmodifiableSet());
  }

  public List<ObjectKey> in(String namespace) {
    return existing.keySet().stream().filter(key -> key.namespace().equals(namespace)).toList();
  }

  String create(MachineObject machine, JsonNode machineClass, byte[] userData) throws IOException {
    ObjectKey key = machine.object().key();
    requireNoFailure(key);
    MachineCloud driver = cloud;
    try {
      String id =
          driver == null
              ? "test:///" + key
              : driver.create(key.namespace(), key.name(), machineClass, userData);
      reboot(machine);
      return id;
    } catch (RuntimeException e) {
      throw new IOException(Failure.messageOf(e), e);
    }
  }

  void delete(ObjectKey key) throws IOException {
    requireNoFailure(key);
    MachineCloud driver = cloud;
    try {
      if (driver != null) {
        driver.delete(key.namespace(), key.name());
      }
      existing.remove(key);
      draining.remove(key);
    } catch (RuntimeException e) {
      throw new IOException(Failure.messageOf(e), e);
    }
  }

  void reboot(MachineObject machine) {
    existing.put(machine.object().key(), Instant.now().plus(bootTime));
  }

  /** A VM that another seed has created is up. */
  boolean isUp(MachineObject machine) {
    Instant up = existing.computeIfAbsent(machine.object().key(), key -> Instant.MIN);
    return !isHeld(machine) && !up.isAfter(Instant.now());
  }

  /** The first call starts the deletion time, which a Machine without a VM takes too. */
  boolean isDrained(MachineObject machine) {
    Instant drained =
        draining.computeIfAbsent(machine.object().key(), key -> Instant.now().plus(deletionTime));
    return !isHeld(machine) && !drained.isAfter(Instant.now());
  }

  /** When the Machine will be up or drained, if that is after a given time. */
  Optional<Instant> dueAfter(MachineObject machine, Instant time) {
    return Optional.ofNullable(
            (machine.isDeleting() ? draining : existing).get(machine.object().key()))
        .filter(time::isBefore);
  }

  private boolean isHeld(MachineObject machine) {
    return heldPrefixes.stream().anyMatch(machine.name()::startsWith);
  }

  boolean takeSelection(MachineObject machine) {
    return selected.remove(machine.name());
  }

  private void requireNoFailure(ObjectKey machine) throws IOException {
    for (Map.Entry<String, String> failure : failingPrefixes.entrySet()) {
      if (machine.name().startsWith(failure.getKey())) {
        throw new IOException(failure.getValue());
      }
    }
  }
}
