package dev.trowel.examples.aws;

import com.google.common.collect.Streams;
import dev.trowel.core.FieldError;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import java.util.List;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.DhcpOptions;
import software.amazon.awssdk.services.ec2.model.InternetGateway;
import software.amazon.awssdk.services.ec2.model.NewDhcpConfiguration;
import software.amazon.awssdk.services.ec2.model.TagSpecification;
import software.amazon.awssdk.services.ec2.model.Vpc;
import software.amazon.awssdk.services.ec2.model.VpcAttributeName;

/** What all zones share: the VPC and its way to the internet. A VPC of the user's is only read. */
record VpcNetwork(Owned owned, InfrastructureConfig.Vpc config, String region) {
  private static final String FIELD = "spec.providerConfig.networks.vpc.";

  /** Returns its id. */
  String ensureVpc() {
    return config
        .id()
        .map(this::checkUsersVpc)
        .orElseGet(() -> ensureOwnVpc(config.cidr().orElseThrow()));
  }

  /** Returns the id of the table. */
  String ensurePublicRoutes(String vpc) {
    String gateway = config.id().isPresent() ? gatewayOf(vpc) : ensureGateway(vpc);
    return new Routes(owned).ensureTable(owned.shoot(), vpc, gateway, null);
  }

  private String ensureOwnVpc(String cidr) {
    Ec2Client ec2 = owned.ec2();
    Vpc vpc =
        owned.findOrCreate(
            Ec2Kind.VPC,
            owned.shoot(),
            tags -> ec2.createVpc(r -> r.cidrBlock(cidr).tagSpecifications(tags)).vpc());
    if (!vpc.cidrBlock().equals(cidr)) {
      throw problem(
          FieldError.invalid(FIELD + "cidr", cidr, "cannot be changed from " + vpc.cidrBlock()));
    }
    if (!namesHosts(vpc.vpcId())) {
      ec2.modifyVpcAttribute(r -> r.vpcId(vpc.vpcId()).enableDnsHostnames(on -> on.value(true)));
    }
    String options =
        owned
            .findOrCreate(Ec2Kind.DHCP_OPTIONS, owned.shoot(), this::createOptions)
            .dhcpOptionsId();
    if (!options.equals(vpc.dhcpOptionsId())) {
      ec2.associateDhcpOptions(r -> r.vpcId(vpc.vpcId()).dhcpOptionsId(options));
    }
    return vpc.vpcId();
  }

  private DhcpOptions createOptions(TagSpecification tags) {
    // A node's name must be its private DNS name.
    String domain = region.equals("us-east-1") ? "ec2.internal" : region + ".compute.internal";
    DhcpOptions made =
        owned
            .ec2()
            .createDhcpOptions(
                r ->
                    r.tagSpecifications(tags)
                        .dhcpConfigurations(
                            option("domain-name", domain),
                            option("domain-name-servers", "AmazonProvidedDNS")))
            .dhcpOptions();
    if (made.tags().isEmpty()) { // The simulator moto drops the tags of this one request.
      owned.ec2().createTags(r -> r.resources(made.dhcpOptionsId()).tags(tags.tags()));
    }
    return made;
  }

  private String checkUsersVpc(String id) {
    if (owned
        .ec2()
        .describeVpcs(r -> r.filters(Owned.filter("vpc-id", List.of(id))))
        .vpcs()
        .isEmpty()) {
      throw problem(FieldError.notFound(FIELD + "id", id));
    }
    boolean resolves =
        owned
            .ec2()
            .describeVpcAttribute(r -> r.vpcId(id).attribute(VpcAttributeName.ENABLE_DNS_SUPPORT))
            .enableDnsSupport()
            .value();
    if (!resolves || !namesHosts(id)) {
      throw problem(
          FieldError.invalid(
              FIELD + "id", id, "the VPC needs enableDnsSupport and enableDnsHostnames"));
    }
    return id;
  }

  private boolean namesHosts(String vpc) {
    return owned
        .ec2()
        .describeVpcAttribute(r -> r.vpcId(vpc).attribute(VpcAttributeName.ENABLE_DNS_HOSTNAMES))
        .enableDnsHostnames()
        .value();
  }

  private String ensureGateway(String vpc) {
    InternetGateway gateway =
        owned.findOrCreate(
            Ec2Kind.INTERNET_GATEWAY,
            owned.shoot(),
            tags ->
                owned
                    .ec2()
                    .createInternetGateway(r -> r.tagSpecifications(tags))
                    .internetGateway());
    if (gateway.attachments().isEmpty()) {
      owned
          .ec2()
          .attachInternetGateway(r -> r.internetGatewayId(gateway.internetGatewayId()).vpcId(vpc));
    }
    return gateway.internetGatewayId();
  }

  private String gatewayOf(String vpc) {
    return Streams.stream(
            Ec2Kind.INTERNET_GATEWAY
                .list()
                .apply(owned.ec2(), Owned.filter("attachment.vpc-id", List.of(vpc))))
        .findFirst()
        .orElseThrow(
            () ->
                problem(FieldError.invalid(FIELD + "id", vpc, "the VPC needs an internet gateway")))
        .internetGatewayId();
  }

  private static NewDhcpConfiguration option(String key, String value) {
    return NewDhcpConfiguration.builder().key(key).values(value).build();
  }

  static ExtensionException problem(FieldError finding) {
    return new ExtensionException(finding.toString(), ErrorCode.CONFIGURATION_PROBLEM);
  }
}
