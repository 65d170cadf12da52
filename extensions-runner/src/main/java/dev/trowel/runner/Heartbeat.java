package dev.trowel.runner;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.internal.client.Access;
import dev.trowel.core.internal.client.AnyObject;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.internal.runtime.Backoff;
import dev.trowel.core.internal.runtime.Loop;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.internal.runtime.Outcome;
import dev.trowel.core.internal.time.MicroTime;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Renews the Lease by which the gardenlet knows that this extension's health reports are current.
 */
record Heartbeat(String extension, String namespace, Duration interval) implements Controller {
  static final String NAME = "heartbeat";

  private static final ResourceKind<AnyObject> LEASES = ResourceKind.untyped(Lease.class);

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Class<? extends HasMetadata>> kinds() {
    return List.of();
  }

  @Override
  public void install(Manager manager) {
    ObjectKey lease = new ObjectKey(namespace, "gardener-extension-heartbeat");
    manager.require(Access.to(LEASES, "create", "patch").in(namespace).named(lease.name()));
    manager
        .loop(
            new Loop.Settings(
                NAME, 1, Duration.ofMinutes(2), new Backoff(Duration.ofMillis(500), interval)),
            (key, cancellation) -> {
              renew(manager.api(), key);
              return new Outcome.After(interval);
            })
        .add(lease);
  }

  private void renew(Api api, ObjectKey key) {
    ObjectNode lease = Json.object();
    lease
        .putObject("spec")
        .put("holderIdentity", extension)
        .put("leaseDurationSeconds", interval.toSeconds())
        .put("renewTime", MicroTime.format(Instant.now()));
    try {
      api.patch(LEASES, key, Api.Part.MAIN, lease);
    } catch (KubernetesClientException e) {
      if (e.getCode() != 404) {
        throw e;
      }
      lease.putObject("metadata").put("name", key.name());
      api.create(LEASES, key.namespace(), lease);
    }
  }
}
