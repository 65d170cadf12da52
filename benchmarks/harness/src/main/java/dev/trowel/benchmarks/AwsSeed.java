package dev.trowel.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.components.managed.ManagedResource;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.kinds.BackupBucket;
import dev.trowel.kinds.BackupEntry;
import dev.trowel.kinds.Bastion;
import dev.trowel.kinds.ControlPlane;
import dev.trowel.kinds.DNSRecord;
import dev.trowel.kinds.OperatingSystemConfig;
import dev.trowel.kinds.Worker;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.MachineManager;
import dev.trowel.testkit.internal.ChildJvm;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A whole provider at work: the AWS example with all controllers and webhooks, against moto. */
@Command(
    name = "aws",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "The AWS provider's memory while it creates shoots. Needs moto_server on PATH.")
final class AwsSeed implements Callable<Integer> {
  /** The simulator looks at each resource of a region for each search, so the shoots are spread. */
  private static final List<String> REGIONS =
      List.of(
          "ap-northeast-1",
          "ap-northeast-2",
          "ap-south-1",
          "ap-southeast-1",
          "ap-southeast-2",
          "ca-central-1",
          "eu-central-1",
          "eu-north-1",
          "eu-west-1",
          "eu-west-2",
          "eu-west-3",
          "sa-east-1",
          "us-east-1",
          "us-east-2",
          "us-west-1",
          "us-west-2");

  private static final String BACKUPS = "type: aws, region: eu-west-1";

  @Option(names = "--objects", description = "Shoots.")
  int objects = 250;

  @Option(names = "--profile-kb", description = "The size of the CloudProfile in each Cluster.")
  int profileKilobytes = 300;

  @Option(
      names = "--script",
      description = "What starts the provider. examples/aws-provider/run has the whole SDK.")
  String script = "examples/aws-provider/image/run";

  @Override
  public Integer call() throws Exception {
    Subject.build(script);
    int port = ChildJvm.freePort();
    int webhookPort = ChildJvm.freePort();
    String endpoint = "http://127.0.0.1:" + port;
    try (Subject moto =
            new Subject(
                Map.of(
                    "AWS_EC2_METADATA_DISABLED",
                    "true",
                    "MOTO_EC2_LOAD_DEFAULT_AMIS",
                    "false",
                    "PYTHONUNBUFFERED",
                    "1"),
                LocalApiServer.program("moto_server").orElseThrow().toString(),
                "-H",
                "127.0.0.1",
                "-p",
                Integer.toString(port));
        LocalApiServer server = LocalApiServer.start();
        MachineManager manager = MachineManager.serve(server.client());
        Gardenlet first = Gardenlet.forShoot(server.client(), "backups")) {
      Stream.<Class<? extends HasMetadata>>of(
              Infrastructure.class,
              ControlPlane.class,
              Worker.class,
              DNSRecord.class,
              BackupBucket.class,
              BackupEntry.class,
              Bastion.class,
              OperatingSystemConfig.class,
              ManagedResource.class)
          .forEach(first::install);
      moto.waitUntil("it listens", () -> moto.output().contains(endpoint));
      createZone(endpoint);
      try (Subject provider =
          new Subject(
              Map.of(),
              script,
              "--kubeconfig=" + server.kubeconfig(),
              "--aws-endpoint=" + endpoint,
              "--leader-election-namespace=default",
              "--health-bind-address=127.0.0.1:" + ChildJvm.freePort(),
              "--metrics-bind-address=127.0.0.1:" + ChildJvm.freePort(),
              // No resource manager runs here that would register a webhook in the shoots.
              "--disable-webhooks=shoot-configmap",
              "--webhook-config-namespace=default",
              "--webhook-config-mode=url",
              "--webhook-config-url=127.0.0.1:" + webhookPort,
              "--webhook-config-server-host=127.0.0.1",
              "--webhook-config-server-port=" + webhookPort)) {
        provider.waitUntil(
            "its webhooks are registered",
            () ->
                !server
                    .client()
                    .admissionRegistration()
                    .v1()
                    .mutatingWebhookConfigurations()
                    .list()
                    .getItems()
                    .isEmpty());
        report("Idle", provider);
        String cluster = cluster();
        equip(first, cluster);
        var unused = created(first, BackupBucket.class, BACKUPS);
        Parallel.forEach(
            IntStream.range(0, objects).boxed().toList(),
            number ->
                createShoot(
                    Gardenlet.forShoot(server.client(), "s" + number),
                    REGIONS.get(number % REGIONS.size()),
                    cluster));
        report(objects + " shoots, " + manager.vms().size() + " machines", provider);
      }
    }
    return 0;
  }

  private static void report(String when, Subject provider) {
    System.out.printf(
        Locale.ROOT,
        "%s: %.0f MiB, of that %.0f anonymous, at most %.0f; %.1f s of CPU%n",
        when,
        provider.residentMiB(),
        provider.anonymousMiB(),
        provider.peakMiB(),
        provider.cpuSeconds());
  }

  private static void createShoot(Gardenlet shoot, String region, String cluster) {
    String aws = "type: aws, region: " + region;
    equip(shoot, cluster);
    ApiClient api = ApiClient.of(shoot.client());
    String zone =
        "{name: "
            + region
            + "a, workers: 10.250.0.0/19, public: 10.250.96.0/22, internal:"
            + " 10.250.112.0/22}";
    JsonNode status =
        created(
                shoot,
                Infrastructure.class,
                aws
                    + ", providerConfig: {networks: {vpc: {cidr: 10.250.0.0/16}, zones: [%s]}}"
                        .formatted(zone))
            .providerStatus(JsonNode.class)
            .orElseThrow();
    ObjectNode nodeConfig = Fixtures.nodeConfig();
    nodeConfig
        .withObject("/metadata/labels")
        .put("provider.extensions.gardener.cloud/mutated-by-controlplane-webhook", "true");
    checkState(
        api.create(ResourceKind.untyped(OperatingSystemConfig.class), shoot.namespace(), nodeConfig)
            .json()
            .toString()
            .contains("custom-mtu"),
        "the webhook was not called");
    String onNetwork = aws + ", infrastructureProviderStatus: " + status;
    var unused =
        List.of(
            created(
                shoot,
                DNSRecord.class,
                "type: aws-route53, region: null, name: api.%s.example.com, recordType: A, values: [192.0.2.1]"
                    .formatted(shoot.shootName())),
            created(shoot, BackupEntry.class, BACKUPS + ", bucketName: backups"),
            created(shoot, ControlPlane.class, onNetwork),
            created(
                shoot,
                Worker.class,
                onNetwork
                    + ", pools: [{name: main, machineType: type-0, machineImage: {name: os,"
                    + " version: 1.0.0}, volume: {type: gp3, size: 20Gi}, minimum: 2, maximum: 4,"
                    + " maxSurge: 1, maxUnavailable: 0, zones: ["
                    + region
                    + "a]}]"));
  }

  private static void equip(Gardenlet shoot, String cluster) {
    shoot.setTimeout(Duration.ofMinutes(10));
    shoot.updateCluster(cluster);
    ApiClient.of(shoot.client())
        .createOrPatch(
            ResourceKind.untyped(Namespace.class),
            ObjectKey.clusterScoped(shoot.namespace()),
            namespace ->
                namespace
                    .withObject("/metadata/labels")
                    .put("shoot.gardener.cloud/provider", "aws"));
    shoot.setCredentials(
        Map.of("accessKeyID", "dummy-key-id", "secretAccessKey", "dummy-secret-key"));
  }

  private static <R extends ExtensionResource<?, ?>> R created(
      Gardenlet shoot, Class<R> kind, String fields) {
    return shoot.awaitSucceeded(shoot.create(kind, "{" + fields + "}"), OperationType.CREATE);
  }

  private String cluster() {
    ObjectNode cluster = Json.object();
    cluster.withObject("/spec/shoot/spec").put("region", "eu-west-1");
    ObjectNode profile = Fixtures.profile("aws", profileKilobytes);
    ArrayNode images =
        profile
            .withArray("/spec/providerConfig/machineImages")
            .addObject()
            .put("name", "os")
            .putArray("versions")
            .addObject()
            .put("version", "1.0.0")
            .putArray("regions");
    REGIONS.forEach(region -> images.addObject().put("name", region).put("ami", "ami-00000001"));
    cluster.withObject("/spec").set("cloudProfile", profile);
    return cluster.toString();
  }

  /** The simulator checks no signature, and reads the service from it. */
  private static void createZone(String endpoint) throws IOException, InterruptedException {
    HttpResponse<String> answer =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .build()
            .send(
                HttpRequest.newBuilder(URI.create(endpoint + "/2013-04-01/hostedzone"))
                    .header(
                        "Authorization",
                        "AWS4-HMAC-SHA256 Credential=dummy/20260101/us-east-1/route53/aws4_request")
                    .POST(
                        HttpRequest.BodyPublishers.ofString(
                            "<CreateHostedZoneRequest><Name>example.com</Name><CallerReference>1</CallerReference></CreateHostedZoneRequest>"))
                    .build(),
                HttpResponse.BodyHandlers.ofString());
    checkState(answer.statusCode() == 201, "%s", answer.body());
  }
}
