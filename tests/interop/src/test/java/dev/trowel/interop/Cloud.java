package dev.trowel.interop;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import dev.trowel.core.SecretData;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.interop.landscape.Kind;
import dev.trowel.interop.landscape.NameServer;
import dev.trowel.interop.landscape.SeedNetwork;
import dev.trowel.interop.landscape.Server;
import dev.trowel.interop.landscape.ShootNodes;
import dev.trowel.interop.landscape.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What exists outside Kubernetes for one shoot: VMs, networks, backups and DNS records. */
record Cloud(Server garden, String shoot, String account) {
  String technicalId() {
    return "shoot--dev--" + shoot;
  }

  List<String> vms() {
    return garden.list(Kind.POD.in(technicalId())).stream().map(AnyObject::name).toList();
  }

  String userDataOf(String vm) {
    return SecretData.of(garden.get(Kind.SECRET, technicalId(), vm + "-userdata")).text("userdata");
  }

  /** Runs an action while no new VM may join the shoot. */
  void withholdingNodes(Runnable action) {
    AnyObject namespace = garden.get(Kind.NAMESPACE, "", technicalId());
    garden.patch(namespace, "metadata: {labels: {%s: 'true'}}".formatted(ShootNodes.HOLD));
    try {
      action.run();
    } finally {
      garden.patch(namespace, "metadata: {labels: {%s: null}}".formatted(ShootNodes.HOLD));
    }
  }

  /** The content of each network's file, by the network's id. */
  Map<String, String> networks() {
    return entriesOf(Workspace.CLOUD.resolve(account)).stream()
        .filter(Files::isDirectory)
        .collect(
            toMap(
                it -> it.getFileName().toString(),
                it -> Workspace.read(it.resolve("network.json"))));
  }

  /** The bucket of each directory for the shoot's backups. A seed's bucket is named by its UID. */
  List<String> bucketsWithBackups() {
    return entriesOf(Workspace.CLOUD.resolve("backups.buckets")).stream()
        .flatMap(bucket -> entriesOf(bucket).stream())
        .filter(entry -> entry.getFileName().toString().contains(technicalId() + "--"))
        .map(entry -> entry.getParent().getFileName().toString())
        .toList();
  }

  Map<String, String> dnsRecords() {
    return Maps.filterKeys(NameServer.addresses(), name -> name.contains("." + shoot + ".dev."));
  }

  /** The records of a shoot on this seed. */
  Map<String, String> dnsRecordsFor(SeedNetwork seed) {
    return Stream.of("internal", "external")
        .collect(
            toMap(
                side -> "api.%s.dev.%s.interop.test".formatted(shoot, side),
                side -> seed.loadBalancer()));
  }

  private static List<Path> entriesOf(Path directory) {
    try {
      return MoreFiles.listFiles(directory);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
