package dev.trowel.testkit.internal.machines;

import static dev.trowel.testkit.internal.machines.MachineKind.CLASS;
import static dev.trowel.testkit.internal.machines.MachineKind.FINALIZER;
import static dev.trowel.testkit.internal.machines.MachineKind.MACHINE;
import static dev.trowel.testkit.internal.machines.MachineKind.SECRET;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.resource.ObjectKey;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;

/** What machine-controller-manager and a provider's driver do for a Machine. */
record MachineReconcile(MachineStore store, Vms vms) {
  private static final Duration CREATION_TIMEOUT = Duration.ofMinutes(20);

  void step(MachineObject found) {
    MachineObject machine = store.hold(found, FINALIZER, true);
    if (store.fetch(CLASS, machine.text("/spec/class/name")).isEmpty()) {
      return; // Without its class a driver does nothing for a Machine, and reports nothing.
    }
    if (machine.isDeleting()) {
      terminate(machine);
    } else if (!machine.isRunning() && !machine.phase().equals("Failed")) {
      start(machine);
    }
  }

  /** Deletes the VMs that have no Machine. A driver finds them through any class. */
  void collectOrphans() {
    if (store.all(CLASS).isEmpty()) {
      return;
    }
    for (ObjectKey vm : vms.in(store.namespace())) {
      if (store.fetch(MACHINE, vm.name()).isEmpty()) {
        try {
          vms.delete(vm);
        } catch (IOException e) {
          // No object could show the failure. The next look tries again.
        }
      }
    }
  }

  private void start(MachineObject found) {
    MachineObject machine = found;
    if (machine.text("/spec/providerID").isEmpty()) {
      String id;
      try {
        id = createVm(machine);
      } catch (IOException e) {
        String phase = isOverdue(machine) ? "Failed" : "CrashLoopBackOff";
        report(machine, phase, "Create", "Failed", Failure.messageOf(e));
        return;
      }
      machine =
          store.edit(
              machine,
              json -> {
                json.withObjectProperty("spec").put("providerID", id);
                json.withObject("/metadata/labels").put("node", found.name());
              });
    }
    if (vms.isUp(machine)) {
      report(machine, "Running", "Create", "Successful", "The machine has joined the cluster");
    } else if (isOverdue(machine)) {
      report(machine, "Failed", "Create", "Failed", "The machine did not join the cluster in time");
    } else {
      report(machine, "Pending", "Create", "Processing", "The VM is booting");
    }
  }

  private String createVm(MachineObject machine) throws IOException {
    MachineObject machineClass = require(CLASS, machine.text("/spec/class/name"));
    String secret = machineClass.text("/secretRef/name");
    String userData = secret.isEmpty() ? "" : require(SECRET, secret).text("/data/userData");
    return vms.create(
        machine, machineClass.json().deepCopy(), Base64.getDecoder().decode(userData));
  }

  private void terminate(MachineObject found) {
    if (!found.object().finalizers().contains(FINALIZER)) {
      return;
    }
    MachineObject machine = found;
    boolean drained = vms.isDrained(machine);
    if (!drained || !machine.phase().equals("Terminating")) {
      machine = report(machine, "Terminating", "Delete", "Processing", "The node is being drained");
    }
    if (!drained) {
      return;
    }
    try {
      vms.delete(machine.object().key());
    } catch (IOException e) {
      report(machine, "Terminating", "Delete", "Failed", Failure.messageOf(e));
      return;
    }
    store.hold(machine, FINALIZER, false);
  }

  private MachineObject require(MachineKind kind, String name) throws IOException {
    return store
        .fetch(kind, name)
        .orElseThrow(() -> new IOException(kind.resource.kind() + " " + name + " not found"));
  }

  private static boolean isOverdue(MachineObject machine) {
    String timeout = machine.text("/spec/creationTimeout");
    return Instant.parse(machine.text("/metadata/creationTimestamp"))
        .plus(timeout.isEmpty() ? CREATION_TIMEOUT : Durations.parse(timeout))
        .isBefore(Instant.now());
  }

  @CanIgnoreReturnValue
  private MachineObject report(
      MachineObject machine, String phase, String type, String state, String text) {
    return store.editStatus(
        machine,
        status -> {
          status.withObjectProperty("currentStatus").put("phase", phase);
          status
              .putObject("lastOperation")
              .put("type", type)
              .put("state", state)
              .put("description", text);
        });
  }
}
