package dev.trowel.testkit.internal.machines;

import static dev.trowel.testkit.internal.machines.MachineKind.DEPLOYMENT;
import static dev.trowel.testkit.internal.machines.MachineKind.MACHINE;
import static dev.trowel.testkit.internal.machines.MachineKind.MANAGER;
import static dev.trowel.testkit.internal.machines.MachineKind.MANAGER_NAME;
import static dev.trowel.testkit.internal.machines.MachineKind.SET;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.internal.Polling;
import dev.trowel.testkit.internal.Yaml;
import dev.trowel.testkit.internal.resources.Target;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;

/**
 * What the gardenlet does to machine-controller-manager and its objects, above all in a migration.
 */
public record MachineMigration(ApiClient api, String namespace) {
  private static final String MANAGER_SPEC =
      """
      selector: {matchLabels: {role: machine-controller-manager}}
      template:
        metadata: {labels: {role: machine-controller-manager}}
        spec: {containers: [{name: machine-controller-manager, image: machine-controller-manager}]}
      """;

  /** Scales its Deployment, and creates that if it is absent. */
  public void scale(int replicas) {
    api.createOrPatch(
        MANAGER.resource,
        managerKey(),
        json -> {
          if (!json.has("spec")) {
            json.set("spec", Yaml.object(MANAGER_SPEC));
          }
          json.withObjectProperty("spec").put("replicas", replicas);
        });
  }

  /** Scales its Deployment up, if there is one. */
  public void wake() {
    if (api.exists(MANAGER.resource, managerKey())) {
      scale(1);
    }
  }

  /** Scales it down, and waits until it has noticed. */
  public void stop(Duration limit) {
    scale(0);
    if (!Polling.until(limit, this::hasNoticed)) {
      throw new AssertionError("no MachineManager serves the namespace " + namespace);
    }
  }

  /**
   * Takes the machines off the old seed and leaves their VMs alone. Returns the Worker's {@code
   * status.state} for the new seed; empty if there is no MachineDeployment.
   */
  public Optional<JsonNode> leave(Duration limit) {
    if (DEPLOYMENT.list(api, namespace).isEmpty()) {
      return Optional.empty();
    }
    stop(limit);
    JsonNode state = Json.object().put("state", compressed(machines()));
    clear();
    return Optional.of(state);
  }

  /** Removes the objects, whatever holds them. */
  public void clear() {
    Target seed = new Target(api);
    MachineKind.custom().forEach(kind -> kind.list(api, namespace).forEach(seed::purge));
    for (AnyObject secret : MachineKind.SECRET.list(api, namespace)) {
      try {
        if ("machineclass".equals(secret.labels().get("gardener.cloud/purpose"))) {
          seed.purge(secret);
        } else {
          api.writer(secret).removeFinalizer(MachineKind.SECRET_FINALIZER);
        }
      } catch (ObjectGoneException gone) {
        // Nothing is left to release.
      }
    }
  }

  private JsonNode machines() {
    ObjectNode state = Json.object();
    List<AnyObject> sets = SET.list(api, namespace);
    List<AnyObject> machines = MACHINE.list(api, namespace);
    for (AnyObject deployment : DEPLOYMENT.list(api, namespace)) {
      MachineObject owner = new MachineObject(DEPLOYMENT, deployment);
      ObjectNode entry = Json.object().put("replicas", owner.replicas());
      for (AnyObject object : sets) {
        MachineObject set = new MachineObject(SET, object);
        if (set.isOwnedBy(owner)) {
          entry.withArrayProperty("machineSets").add(saved(object));
          machines.stream()
              .filter(it -> new MachineObject(MACHINE, it).isOwnedBy(set))
              .filter(it -> it.field(String.class, "spec", "providerID").isPresent())
              .forEach(it -> entry.withArrayProperty("machines").add(saved(it)));
        }
      }
      if (entry.has("machines")) {
        state.withObjectProperty("machineDeployments").set(deployment.name(), entry);
      }
    }
    return state;
  }

  private static JsonNode saved(AnyObject object) {
    ObjectNode json = object.json().retain("metadata", "spec");
    json.withObjectProperty("metadata").retain("name", "namespace", "labels", "annotations");
    return json;
  }

  private static String compressed(JsonNode state) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(bytes)) {
      gzip.write(Json.text(state).getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  private boolean hasNoticed() {
    return api.get(MANAGER.resource, managerKey())
        .filter(it -> it.json().at("/status/observedGeneration").asLong() == it.generation())
        .isPresent();
  }

  private ObjectKey managerKey() {
    return new ObjectKey(namespace, MANAGER_NAME);
  }
}
