package dev.trowel.examples.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.trowel.core.model.ExtensionResource;
import dev.trowel.testkit.FakeContext;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The specs of a shoot on AWS. */
final class Samples {
  static final String ZONE_A =
      "{name: eu-west-1a, workers: 10.250.0.0/19, public: 10.250.96.0/22, internal:"
          + " 10.250.112.0/22}";
  static final String ZONE_B =
      "{name: eu-west-1b, workers: 10.250.32.0/19, public: 10.250.100.0/22, internal:"
          + " 10.250.116.0/22}";
  static final String CLUSTER =
      """
      spec:
        shoot:
          spec:
            region: eu-west-1
            networking: {nodes: 10.250.0.0/16, pods: 100.96.0.0/11, services: 100.64.0.0/13}
        cloudProfile:
          spec:
            machineTypes: [{name: m5.large, cpu: "2"}, {name: t3.nano, cpu: "1"}]
            machineImages: [{name: os, versions: [{version: 1.0.0}, {version: 2.0.0}]}]
            providerConfig:
              machineImages:
                - name: os
                  versions:
                    - version: 1.0.0
                      regions:
                        - {name: us-east-1, ami: ami-0000000e}
                        - {name: eu-west-1, ami: ami-0000000a, architecture: arm64}
                        - {name: eu-west-1, ami: ami-00000001}
                    - {version: 2.0.0, regions: [{name: eu-west-1, ami: ami-00000002}]}
      """;
  static final String STATUS =
      """
      {ec2: {keyName: key}, iam: {instanceProfiles: [{purpose: nodes, name: profile}]},
        vpc: {id: vpc-1, securityGroups: [{purpose: nodes, id: sg-1}],
          subnets: [{purpose: nodes, id: subnet-1, zone: eu-west-1a}, {purpose: public, id: subnet-2, zone: eu-west-1a}]}}
      """;
  static final String BASTION =
      "{type: aws, userData: IyEvYmluL3No, ingress: [{ipBlock: {cidr: 192.0.2.7/24}}]}";
  static final String SHOOT =
      """
      apiVersion: core.gardener.cloud/v1beta1
      kind: Shoot
      metadata: {name: web, namespace: garden-test}
      spec:
        networking: {nodes: 10.250.0.0/16, pods: 100.96.0.0/11, services: 100.64.0.0/13}
        provider:
          type: aws
          controlPlaneConfig: {apiVersion: aws.provider.extensions.gardener.cloud/v1alpha1, kind: ControlPlaneConfig}
          infrastructureConfig:
            apiVersion: aws.provider.extensions.gardener.cloud/v1alpha1
            kind: InfrastructureConfig
            dualStack: {enabled: false}
            networks: {vpc: {cidr: 10.250.0.0/16}, zones: [%s]}
          workers: [{name: main, volume: {type: gp3, size: 20Gi}, zones: [eu-west-1a], clusterAutoscaler: {scaleDownUtilizationThreshold: 0.5}}]
      """
          .formatted(ZONE_A);

  private Samples() {}

  static List<HasMetadata> objects(KubernetesClient client, String yaml) {
    return client.load(new ByteArrayInputStream(("---\n" + yaml).getBytes(UTF_8))).items();
  }

  static String infrastructure(String... zones) {
    return infrastructureIn("{cidr: 10.250.0.0/16}", zones);
  }

  static String infrastructureIn(String vpc, String... zones) {
    return "{type: aws, region: eu-west-1, sshPublicKey: %s, providerConfig: {networks: {vpc: %s, zones: %s}}}"
        .formatted(sshKey(1), vpc, List.of(zones));
  }

  /** An Ed25519 public key as the spec holds it. */
  static String sshKey(int number) {
    ByteBuffer key =
        ByteBuffer.allocate(51)
            .putInt(11)
            .put("ssh-ed25519".getBytes(UTF_8))
            .putInt(32)
            .putInt(number);
    return Base64.getEncoder()
        .encodeToString(
            ("ssh-ed25519 " + Base64.getEncoder().encodeToString(key.array()) + " comment\n")
                .getBytes(UTF_8));
  }

  static String controlPlane(Object status) {
    return "{type: aws, region: eu-west-1, infrastructureProviderStatus: %s}".formatted(status);
  }

  static String worker(Object status, String image, String zones, String further) {
    return """
    {type: aws, region: eu-west-1, infrastructureProviderStatus: %s,
      pools: [{name: main, machineType: m5.large, machineImage: {name: os, version: %s}, volume: {type: gp3, size: 20Gi},
        minimum: 2, maximum: 4, maxSurge: 2, maxUnavailable: 0, zones: [%s], %s}]}
    """
        .formatted(status, image, zones, further);
  }

  static String record(String name, String type, String values) {
    return "{type: aws-route53, region: null, name: '%s', recordType: %s, values: [%s]}"
        .formatted(name, type, values);
  }

  static void prepare(Gardenlet shoot) {
    shoot.setCredentials(Moto.KEYS);
    shoot.updateCluster(CLUSTER);
  }

  static <R extends ExtensionResource<?, ?>> FakeContext<R> call(
      Class<R> kind, String namespace, String spec) {
    return FakeContext.of(kind, spec)
        .patch("metadata: {namespace: %s}".formatted(namespace))
        .withCluster(CLUSTER)
        .withCredentials(Moto.KEYS)
        .withSecret("cloudprovider", Moto.KEYS);
  }

  static String newNamespace() {
    return "shoot--test--" + UUID.randomUUID().toString().substring(0, 8);
  }

  /** The manifests of the provider's chart. */
  static String chart(String... flags) throws IOException, InterruptedException {
    Optional<Path> helm = LocalApiServer.program("helm");
    assumeTrue(helm.isPresent() || "true".equals(System.getenv("CI")), "helm is not installed");
    List<String> command =
        new ArrayList<>(
            List.of(
                helm.orElseThrow().toString(),
                "template",
                "provider-aws",
                Path.of(System.getProperty("trowel.root"), "examples/aws-provider/chart")
                    .toString()));
    command.addAll(List.of(flags));
    Process process = new ProcessBuilder(command).start();
    String manifests = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor())
        .as(new String(process.getErrorStream().readAllBytes(), UTF_8))
        .isZero();
    return manifests;
  }
}
