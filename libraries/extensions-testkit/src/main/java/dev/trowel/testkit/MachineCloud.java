package dev.trowel.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/**
 * Where a {@link MachineManager} creates and deletes VMs, in place of a provider's driver. Calls
 * for different namespaces may overlap, and any call may be repeated. The message of an exception
 * becomes the description of the Machine's failed operation.
 */
public interface MachineCloud {
  /**
   * Makes sure that a Machine's VM exists, and returns its provider ID. It should not wait for the
   * VM to boot; see {@link MachineManager#setBootTime}.
   *
   * @param machineClass the whole MachineClass, with {@code providerSpec} and {@code nodeTemplate}
   * @param userData from the class's Secret
   */
  String create(String namespace, String machine, JsonNode machineClass, byte[] userData)
      throws IOException;

  /** Deletes a Machine's VM, if there is one. */
  void delete(String namespace, String machine) throws IOException;
}
