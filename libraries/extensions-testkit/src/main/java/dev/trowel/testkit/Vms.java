package dev.trowel.testkit;

import static java.util.stream.Collectors.toUnmodifiableSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.error.Failure;
import dev.trowel.core.resource.ObjectKey;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The VMs behind the Machines, and the trouble that a test has ordered for them. Thread-safe. */
final class Vms {
  /** When each is up. */
  private final Map<ObjectKey, Instant> existing = new ConcurrentHashMap<>();

  final Map<String, String> failingPrefixes = new ConcurrentHashMap<>();
  final Set<String> heldPrefixes = ConcurrentHashMap.newKeySet();
  final Set<String> selected = ConcurrentHashMap.newKeySet();
  volatile @Nullable MachineCloud cloud;
  volatile Duration bootTime = Duration.ZERO;

  Set<String> names() {
    return existing.keySet().stream().map(ObjectKey::name).collect(toUnmodifiableSet());
  }

  String create(MachineObject machine, JsonNode machineClass, byte[] userData) throws IOException {
    requireNoFailure(machine);
    ObjectKey key = machine.object().key();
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

  void delete(MachineObject machine) throws IOException {
    requireNoFailure(machine);
    ObjectKey key = machine.object().key();
    MachineCloud driver = cloud;
    try {
      if (driver != null) {
        driver.delete(key.namespace(), key.name());
      }
      existing.remove(key);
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

  /** When the Machine's VM will be up, if that is after a given time. */
  Optional<Instant> upAfter(MachineObject machine, Instant time) {
    return Optional.ofNullable(existing.get(machine.object().key())).filter(time::isBefore);
  }

  boolean isHeld(MachineObject machine) {
    return heldPrefixes.stream().anyMatch(machine.name()::startsWith);
  }

  boolean takeSelection(MachineObject machine) {
    return selected.remove(machine.name());
  }

  private void requireNoFailure(MachineObject machine) throws IOException {
    for (Map.Entry<String, String> failure : failingPrefixes.entrySet()) {
      if (machine.name().startsWith(failure.getKey())) {
        throw new IOException(failure.getValue());
      }
    }
  }
}
