package dev.trowel.examples.local;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.Json;
import dev.trowel.examples.local.DirectoryCloud.Machine;
import java.io.IOException;

/**
 * Turns Machines into files, as the sidecar of machine-controller-manager would turn them into VMs.
 * The tests and the demo hand it to the test kit's stand-in. Thread-safe.
 */
public final class MachineDriver {
  private final DirectoryCloud.Session session;

  /** Signs in to an account. */
  public MachineDriver(DirectoryCloud cloud, String account, String token) throws IOException {
    session = cloud.signIn(account, token);
  }

  /** Makes sure that a Machine's file exists, and returns its provider ID. */
  public String create(String namespace, String machine, JsonNode machineClass) throws IOException {
    session.putMachine(
        namespace, machine, Json.readStrictly(machineClass.path("providerSpec"), Machine.class));
    return "local:///" + namespace + "/" + machine;
  }

  /** Deletes a Machine's file, if there is one. */
  public void delete(String namespace, String machine) throws IOException {
    session.deleteMachine(namespace, machine);
  }
}
