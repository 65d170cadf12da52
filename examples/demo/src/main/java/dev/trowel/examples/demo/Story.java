package dev.trowel.examples.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.kinds.ControlPlane;
import dev.trowel.kinds.Worker;
import dev.trowel.testkit.Gardenlet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A shoot's life.
 *
 * @param whole whether the server can hold a control plane and machines, or only the network
 */
record Story(Gardenlet gardenlet, Narrator narrator, boolean whole, Runnable restartProvider) {
  private static final String NETWORK =
      "{type: local, providerConfig: {cidr: %s, zones: [zone-a, zone-b]}}";
  private static final String POOLS =
      """
      pools: [{name: main, machineType: small, machineImage: {name: stoneos, version: "%s"},
        minimum: 2, maximum: 4, maxSurge: 2, maxUnavailable: 0, zones: [zone-a, zone-b]}]\
      """;
  private static final String PROFILE =
      """
      spec: {cloudProfile: {spec: {providerConfig: {machineImages: [{name: stoneos, versions: [
        {version: "15.9", image: stoneos-15.9.img},
        {version: "15.10", image: stoneos-15.10.img}]}]}}}}\
      """;

  void play() throws IOException {
    gardenlet.updateCluster(PROFILE);
    narrator.say("Create the shoot's Infrastructure, with a network that is too small");
    Part<Infrastructure> network = network("10.250.0.0/29");
    network.awaitError();

    narrator.say("Fix the config");
    gardenlet.requestReconcile(network.resource(), "providerConfig: {cidr: 10.250.0.0/16}");
    network.awaitSucceeded(OperationType.CREATE);

    narrator.say("Add a zone");
    network.reconcile("providerConfig: {zones: [zone-a, zone-b, zone-c]}");
    narrator.showCloud();

    List<Part<?>> parts = new ArrayList<>(List.of(network));
    if (whole) {
      narrator.say("Deploy the control plane, and create the nodes");
      Part<ControlPlane> controlPlane = controlPlane(network);
      Part<Worker> worker = worker(network);
      narrator.showCloud();
      rollAndHibernate(controlPlane, worker);
      parts.addAll(List.of(controlPlane, worker));
    }

    narrator.say("Move the shoot away from this seed; what it has in the cloud must survive");
    Lists.reverse(parts).forEach(Part::migrate);
    narrator.showCloud();

    narrator.say("Restore it with a newly started provider, which knows only the saved state");
    restartProvider.run();
    parts.forEach(Part::restore);
    narrator.showCloud();

    narrator.say("Delete the shoot");
    Lists.reverse(parts).forEach(Part::delete);
    narrator.showCloud();
  }

  /** Leaves a working shoot to play with. */
  void createAnother() throws IOException {
    narrator.say("Create it once more, to keep");
    Part<Infrastructure> network = network("10.250.0.0/16");
    network.awaitSucceeded(OperationType.CREATE);
    if (whole) {
      controlPlane(network);
      worker(network);
    }
    narrator.showCloud();
  }

  private void rollAndHibernate(Part<ControlPlane> controlPlane, Part<Worker> worker)
      throws IOException {
    narrator.say("Roll the pool to a new image");
    worker.reconcile(POOLS.formatted("15.10"));
    narrator.showCloud();

    narrator.say("Hibernate the shoot");
    gardenlet.setHibernation(true, false);
    worker.reconcile("{}");
    gardenlet.hibernate();
    controlPlane.reconcile("{}");
    narrator.showCloud();

    narrator.say("Wake it up");
    gardenlet.setHibernation(false, true);
    controlPlane.reconcile("{}");
    worker.reconcile("{}");
    gardenlet.wakeUp();
    narrator.showCloud();
  }

  private Part<Infrastructure> network(String cidr) {
    return new Part<>(gardenlet, narrator, Infrastructure.class, NETWORK.formatted(cidr));
  }

  private Part<ControlPlane> controlPlane(Part<Infrastructure> network) {
    Part<ControlPlane> part =
        new Part<>(gardenlet, narrator, ControlPlane.class, "{" + placedIn(network) + "}");
    part.awaitSucceeded(OperationType.CREATE);
    gardenlet.resourceManager().objectsInSeed().stream()
        .filter(object -> object.getKind().equals("Deployment"))
        .forEach(object -> System.out.println("    seed: Deployment " + object.name()));
    return part;
  }

  private Part<Worker> worker(Part<Infrastructure> network) {
    gardenlet.scaleMachineManager(1);
    String spec = "{%s, %s}".formatted(placedIn(network), POOLS.formatted("15.9"));
    Part<Worker> part = new Part<>(gardenlet, narrator, Worker.class, spec);
    part.awaitSucceeded(OperationType.CREATE);
    return part;
  }

  private static String placedIn(Part<Infrastructure> network) {
    return "type: local, infrastructureProviderStatus: "
        + network.resource().providerStatus(JsonNode.class).orElseThrow();
  }
}
