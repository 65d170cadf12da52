package dev.trowel.examples.aws;

import static com.google.common.base.Suppliers.memoize;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.trowel.testkit.LocalApiServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.core.client.builder.SdkSyncClientBuilder;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.InstanceStateName;
import software.amazon.awssdk.services.ec2.model.NatGatewayState;
import software.amazon.awssdk.services.ec2.model.NewDhcpConfiguration;
import software.amazon.awssdk.services.ec2.model.Tag;
import software.amazon.awssdk.services.elasticloadbalancing.ElasticLoadBalancingClient;
import software.amazon.awssdk.services.elasticloadbalancingv2.ElasticLoadBalancingV2Client;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.route53.Route53Client;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * The AWS simulator on loopback, one for each JVM, and a look into it that is not the provider's.
 */
final class Moto {
  static final String REGION = "eu-west-1";
  static final Map<String, String> KEYS =
      Map.of("accessKeyID", "dummy-key-id", "secretAccessKey", "dummy-secret-key");

  private static final Supplier<URI> URL = memoize(Moto::start);
  private static final SdkHttpClient HTTP = Apache5HttpClient.create();
  static final Supplier<Ec2Client> EC2 = memoize(() -> client(Ec2Client.builder()));
  static final Supplier<IamClient> IAM = memoize(() -> client(IamClient.builder()));
  static final Supplier<S3Client> S3 =
      memoize(() -> client(S3Client.builder().forcePathStyle(true)));
  static final Supplier<Route53Client> DNS = memoize(() -> client(Route53Client.builder()));
  static final Supplier<ElasticLoadBalancingClient> CLASSIC =
      memoize(() -> client(ElasticLoadBalancingClient.builder()));
  static final Supplier<ElasticLoadBalancingV2Client> BALANCERS =
      memoize(() -> client(ElasticLoadBalancingV2Client.builder()));

  /** The text shows each field, so it changes with the resource. */
  record Resource(String kind, String name, String id, String text) {}

  private Moto() {}

  /** Starts it, or else skips the test. */
  static URI url() {
    assumeTrue(
        LocalApiServer.program("moto_server").isPresent() || "true".equals(System.getenv("CI")),
        "moto_server is not installed");
    return URL.get();
  }

  /** Empties the simulator, which gets slower with each resource that a test has left. */
  static void reset() throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(url().resolve("/moto-api/reset"))
            .POST(BodyPublishers.noBody())
            .build();
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    assertThat(client.send(request, BodyHandlers.discarding()).statusCode()).isEqualTo(200);
  }

  static Aws aws() {
    return at(url());
  }

  static Aws at(URI endpoint) {
    return new Aws(Optional.of(endpoint), Duration.ofMillis(20), Duration.ofSeconds(20));
  }

  /** All that exists in EC2 and IAM, tagged or not. */
  static List<Resource> everything() {
    Ec2Client ec2 = EC2.get();
    List<Resource> all = new ArrayList<>();
    ec2.describeVpcs().vpcs().forEach(it -> all.add(tagged(it, it.vpcId(), it.tags())));
    ec2.describeDhcpOptions()
        .dhcpOptions()
        .forEach(it -> all.add(tagged(it, it.dhcpOptionsId(), it.tags())));
    ec2.describeInternetGateways()
        .internetGateways()
        .forEach(it -> all.add(tagged(it, it.internetGatewayId(), it.tags())));
    ec2.describeSubnets().subnets().forEach(it -> all.add(tagged(it, it.subnetId(), it.tags())));
    ec2.describeRouteTables()
        .routeTables()
        .forEach(it -> all.add(tagged(it, it.routeTableId(), it.tags())));
    ec2.describeAddresses()
        .addresses()
        .forEach(it -> all.add(tagged(it, it.allocationId(), it.tags())));
    ec2.describeKeyPairs().keyPairs().forEach(it -> all.add(tagged(it, it.keyPairId(), it.tags())));
    // The simulator keeps the default group of a deleted VPC.
    ec2.describeSecurityGroups().securityGroups().stream()
        .filter(it -> !it.groupName().equals("default"))
        .forEach(it -> all.add(tagged(it, it.groupId(), it.tags())));
    ec2.describeNatGateways().natGateways().stream()
        .filter(it -> it.state() != NatGatewayState.DELETED)
        .forEach(it -> all.add(tagged(it, it.natGatewayId(), it.tags())));
    ec2.describeVpcEndpoints().vpcEndpoints().stream()
        .filter(it -> !it.stateAsString().equals("deleted"))
        .forEach(it -> all.add(tagged(it, it.vpcEndpointId(), it.tags())));
    instances().forEach(it -> all.add(tagged(it, it.instanceId(), it.tags())));
    IAM.get()
        .listRoles()
        .roles()
        .forEach(it -> all.add(new Resource("Role", it.roleName(), it.roleId(), it.toString())));
    IAM.get()
        .listInstanceProfiles()
        .instanceProfiles()
        .forEach(
            it ->
                all.add(
                    new Resource(
                        "InstanceProfile",
                        it.instanceProfileName(),
                        it.instanceProfileId(),
                        it.toString())));
    return all;
  }

  static List<Instance> instances() {
    return EC2.get().describeInstances().reservations().stream()
        .flatMap(it -> it.instances().stream())
        .filter(it -> it.state().name() != InstanceStateName.TERMINATED)
        .toList();
  }

  static List<Resource> of(String namespace) {
    return everything().stream()
        .filter(it -> (it.name() + "-").startsWith(namespace + "-"))
        .toList();
  }

  static Set<String> ids(List<Resource> resources) {
    return resources.stream()
        .map(it -> it.kind() + " " + it.name() + " " + it.id())
        .collect(toSet());
  }

  static Set<String> records(String zone) {
    return DNS
        .get()
        .listResourceRecordSetsPaginator(r -> r.hostedZoneId(zone))
        .resourceRecordSets()
        .stream()
        .filter(set -> !Set.of("NS", "SOA").contains(set.typeAsString()))
        .map(
            set ->
                set.name()
                    + " "
                    + set.typeAsString()
                    + " "
                    + (set.aliasTarget() == null
                        ? set.resourceRecords().stream().map(it -> it.value()).toList()
                        : set.aliasTarget().hostedZoneId() + "/" + set.aliasTarget().dnsName()))
        .collect(toSet());
  }

  /** A VPC of a user's, with all that a shoot needs of it. */
  static String createUsableVpc() {
    Ec2Client ec2 = EC2.get();
    String vpc = ec2.createVpc(r -> r.cidrBlock("10.250.0.0/16")).vpc().vpcId();
    ec2.modifyVpcAttribute(r -> r.vpcId(vpc).enableDnsHostnames(on -> on.value(true)));
    String gateway = ec2.createInternetGateway().internetGateway().internetGatewayId();
    ec2.attachInternetGateway(r -> r.vpcId(vpc).internetGatewayId(gateway));
    setDomain(vpc, REGION + ".compute.internal");
    return vpc;
  }

  static void setDomain(String vpc, String domain) {
    List<NewDhcpConfiguration> settings =
        List.of(
            NewDhcpConfiguration.builder().key("domain-name").values(domain).build(),
            NewDhcpConfiguration.builder()
                .key("domain-name-servers")
                .values("AmazonProvidedDNS")
                .build());
    String id =
        EC2.get()
            .createDhcpOptions(r -> r.dhcpConfigurations(settings))
            .dhcpOptions()
            .dhcpOptionsId();
    EC2.get().associateDhcpOptions(r -> r.vpcId(vpc).dhcpOptionsId(id));
  }

  static String createZone(String domain) {
    return DNS.get()
        .createHostedZone(r -> r.name(domain).callerReference(domain))
        .hostedZone()
        .id()
        .replace("/hostedzone/", "");
  }

  static Set<String> buckets() {
    return S3.get().listBuckets().buckets().stream().map(it -> it.name()).collect(toSet());
  }

  static Set<String> objects(String bucket, String prefix) {
    return S3.get().listObjectVersions(r -> r.bucket(bucket).prefix(prefix)).versions().stream()
        .map(it -> it.key())
        .collect(toSet());
  }

  static void store(String bucket, String key) {
    S3.get().putObject(r -> r.bucket(bucket).key(key), RequestBody.fromString("backup"));
  }

  private static Resource tagged(Object resource, String id, List<Tag> tags) {
    String name =
        tags.stream()
            .filter(tag -> tag.key().equals("Name"))
            .map(Tag::value)
            .findFirst()
            .orElse("");
    return new Resource(resource.getClass().getSimpleName(), name, id, resource.toString());
  }

  private static <C, B extends AwsClientBuilder<B, C> & SdkSyncClientBuilder<B, C>> C client(
      B builder) {
    return builder
        .httpClient(HTTP)
        .endpointOverride(url())
        .region(Region.of(REGION))
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create("dummy", "dummy")))
        .build();
  }

  private static URI start() {
    try {
      Path log = Files.createTempFile("moto", ".log");
      log.toFile().deleteOnExit();
      ProcessBuilder command =
          new ProcessBuilder(
              LocalApiServer.program("moto_server").orElseThrow().toString(),
              "-H",
              "127.0.0.1",
              "-p",
              "0");
      command
          .environment()
          .putAll(
              Map.of(
                  "AWS_EC2_METADATA_DISABLED",
                  "true",
                  "MOTO_EC2_LOAD_DEFAULT_AMIS",
                  "false",
                  "PYTHONUNBUFFERED",
                  "1"));
      Process process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
      Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
      Pattern address = Pattern.compile("http://127\\.0\\.0\\.1:\\d+");
      return URI.create(
          Awaitility.await()
              .atMost(Duration.ofMinutes(1))
              .until(
                  () -> address.matcher(Files.readString(log)).results().findFirst(),
                  Optional::isPresent)
              .orElseThrow()
              .group());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
