package dev.trowel.core.controller;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.Access;
import dev.trowel.core.internal.shared.host.Switches;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.json.Json;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.reconcile.QueueOptions;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.resource.ObjectKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Renews the Lease by which the gardenlet knows that this extension's health reports are current.
 */
record Heartbeat(String extension, String namespace, Duration interval) {
  Controller controller() {
    return Controller.of(Switches.HEARTBEAT, List.of(), this::install);
  }

  private void install(Setup setup) {
    ObjectKey lease = new ObjectKey(namespace, "gardener-extension-heartbeat");
    setup.require(Access.to(Kinds.LEASES, "create", "patch").in(namespace).named(lease.name()));
    QueueOptions options =
        QueueOptions.named(Switches.HEARTBEAT)
            .withWorkers(1)
            .withBackoff(Duration.ofMillis(500), interval);
    setup.queue(options, this::renew).add(lease);
  }

  private Outcome renew(Pass pass) {
    ObjectNode lease = Json.object();
    lease.putObject("metadata").put("namespace", namespace).put("name", pass.key().name());
    lease
        .putObject("spec")
        .put("holderIdentity", extension)
        .put("leaseDurationSeconds", interval.toSeconds())
        .put("renewTime", Json.microTime(Instant.now()));
    pass.client().managedBy(extension).apply(Kinds.LEASES.read(lease), true);
    return Outcome.after(interval);
  }
}
