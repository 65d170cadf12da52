package dev.trowel.examples.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The program itself, with no right but to list Clusters. */
@Tag("slow")
@WithSeed
class TakeoverCheckTest {
  private static final String READER =
      """
      {apiVersion: v1, kind: ServiceAccount, metadata: {name: reader, namespace: %1$s}}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: %1$s}
      rules: [{apiGroups: [extensions.gardener.cloud], resources: [clusters], verbs: [list]}]
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: %1$s}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %1$s}
      subjects: [{kind: ServiceAccount, name: reader, namespace: %1$s}]
      """;

  @TempDir Path directory;

  @Test
  void itListsEachShootWithTheFieldsThatAreLacking(TestSeed seed) throws Exception {
    List<HasMetadata> rights = Samples.objects(seed.client(), READER.formatted(seed.namespace()));
    seed.client().resourceList(rights).create();
    String spec = Samples.SHOOT.substring(Samples.SHOOT.indexOf("spec:"));
    seed.updateShoot(spec);
    String elsewhere = spec.replace("type: aws", "type: gcp");
    seed.anotherShoot().updateShoot(elsewhere.replace("enabled: false", "enabled: true"));
    assertThat(check(seed, 0)).singleElement().asString().startsWith("No shoot");

    Gardenlet lacking = seed.anotherShoot();
    lacking.updateShoot(
        spec.replace("enabled: false", "enabled: true")
            .replace("name: main,", "name: main, providerConfig: {placement: {tenancy: host}},"));
    Gardenlet unreadable = seed.anotherShoot();
    unreadable.updateShoot(spec.replace("zones: [eu-west-1a]", "zones: {}"));

    List<String> lines = check(seed, 1);
    String reason = ": Forbidden: this provider does not support it";
    assertThat(lines)
        .hasSize(3)
        .anyMatch(line -> line.startsWith(unreadable.namespace() + ": "))
        .contains(
            lacking.namespace() + ": spec.provider.infrastructureConfig.dualStack.enabled" + reason,
            lacking.namespace()
                + ": spec.provider.workers[main].providerConfig.placement"
                + reason);
    seed.client().resourceList(rights).delete();
  }

  private List<String> check(TestSeed seed, int exitCode) throws Exception {
    Path output = directory.resolve("output");
    Process process =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                AwsProvider.class.getName(),
                "--check-takeover",
                "--kubeconfig=" + LocalApiServer.shared().kubeconfigFor(seed.namespace(), "reader"))
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(process.waitFor()).as(Files.readString(output)).isEqualTo(exitCode);
    } finally {
      process.destroyForcibly();
    }
    return Files.readAllLines(output);
  }
}
