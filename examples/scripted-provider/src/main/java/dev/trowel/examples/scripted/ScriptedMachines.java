package dev.trowel.examples.scripted;

import dev.trowel.actuators.worker.MachineSpec;
import dev.trowel.actuators.worker.Machines;
import dev.trowel.core.controller.Controller;
import dev.trowel.kinds.WorkerController;
import java.util.Map;

/** Workers by the generic actuator. A class of its own, so that only its flag loads that module. */
final class ScriptedMachines {
  private ScriptedMachines() {}

  /** It looks no image up, so any will do. */
  static Controller controller(int workers) {
    Machines machines =
        Machines.of(
            "scripted",
            (pool, zone, context) -> new MachineSpec(Map.of("machineType", pool.machineType())));
    return WorkerController.builder("scripted", machines).workers(workers).build();
  }
}
