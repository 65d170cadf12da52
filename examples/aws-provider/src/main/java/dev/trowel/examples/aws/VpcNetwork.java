package dev.trowel.examples.aws;

import static java.util.stream.Collectors.joining;

import dev.trowel.core.FieldError;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import java.util.List;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.AttributeValue;
import software.amazon.awssdk.services.ec2.model.DhcpOptions;
import software.amazon.awssdk.services.ec2.model.InternetGateway;
import software.amazon.awssdk.services.ec2.model.NewDhcpConfiguration;
import software.amazon.awssdk.services.ec2.model.SecurityGroup;
import software.amazon.awssdk.services.ec2.model.TagSpecification;
import software.amazon.awssdk.services.ec2.model.Vpc;
import software.amazon.awssdk.services.ec2.model.VpcAttributeName;

/** What all zones share: the VPC and its way to the internet. A VPC of the user's is only read. */
record VpcNetwork(
    Owned owned, InfrastructureState state, InfrastructureConfig.Vpc config, String region) {
  private static final String FIELD = "spec.providerConfig.networks.vpc.";

  static final String PUBLIC_TABLE = "MainRouteTable";

  void ensure() {
    String vpc =
        config
            .id()
            .map(this::checkUsersVpc)
            .orElseGet(() -> ensureOwnVpc(config.cidr().orElseThrow()));
    String gateway = config.id().isPresent() ? gatewayOf(vpc) : ensureGateway(vpc);
    state.put(InfrastructureState.VPC, vpc);
    state.put("InternetGateway", gateway);
    new Routes(owned, state).ensureTable(PUBLIC_TABLE, owned.shoot(), gateway, null);
  }

  private String ensureOwnVpc(String cidr) {
    Ec2Client ec2 = owned.ec2();
    Vpc vpc =
        owned.findOrCreate(
            Ec2Kind.VPC,
            owned.shoot(),
            tags -> ec2.createVpc(r -> r.cidrBlock(cidr).tagSpecifications(tags)).vpc());
    state.put(InfrastructureState.VPC, vpc.vpcId());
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
    state.put("DHCPOptions", options);
    if (!options.equals(vpc.dhcpOptionsId())) {
      ec2.associateDhcpOptions(r -> r.vpcId(vpc.vpcId()).dhcpOptionsId(options));
    }
    for (SecurityGroup group : owned.where(Ec2Kind.SECURITY_GROUP, "vpc-id", vpc.vpcId())) {
      if (group.groupName().equals("default")) {
        state.put("DefaultSecurityGroup", group.groupId());
        SecurityGroups.revoke(owned, group, rule -> true);
      }
    }
    return vpc.vpcId();
  }

  /** A node's name must be its private DNS name. */
  private List<NewDhcpConfiguration> dhcpOptions() {
    String domain = region.equals("us-east-1") ? "ec2.internal" : region + ".compute.internal";
    return List.of(
        option("domain-name", domain), option("domain-name-servers", "AmazonProvidedDNS"));
  }

  private DhcpOptions createOptions(TagSpecification tags) {
    DhcpOptions made =
        owned
            .ec2()
            .createDhcpOptions(r -> r.tagSpecifications(tags).dhcpConfigurations(dhcpOptions()))
            .dhcpOptions();
    if (made.tags().isEmpty()) { // The simulator moto drops the tags of this one request.
      owned.ec2().createTags(r -> r.resources(made.dhcpOptionsId()).tags(tags.tags()));
    }
    return made;
  }

  private String checkUsersVpc(String id) {
    Vpc vpc =
        owned.where(Ec2Kind.VPC, "vpc-id", id).stream()
            .findFirst()
            .orElseThrow(() -> problem(FieldError.notFound(FIELD + "id", id)));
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
    List<NewDhcpConfiguration> present =
        owned.where(Ec2Kind.DHCP_OPTIONS, "dhcp-options-id", vpc.dhcpOptionsId()).stream()
            .flatMap(options -> options.dhcpConfigurations().stream())
            .map(
                it ->
                    option(
                        it.key(),
                        it.values().stream().map(AttributeValue::value).collect(joining(","))))
            .toList();
    if (!present.containsAll(dhcpOptions())) {
      List<String> needed =
          dhcpOptions().stream().map(it -> it.key() + "=" + it.values().get(0)).toList();
      throw problem(
          FieldError.invalid(FIELD + "id", id, "the VPC needs the DHCP options " + needed));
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
    Ec2Client ec2 = owned.ec2();
    InternetGateway gateway =
        owned.findOrCreate(
            Ec2Kind.INTERNET_GATEWAY,
            owned.shoot(),
            tags -> ec2.createInternetGateway(r -> r.tagSpecifications(tags)).internetGateway());
    if (gateway.attachments().isEmpty()) {
      ec2.attachInternetGateway(r -> r.internetGatewayId(gateway.internetGatewayId()).vpcId(vpc));
    }
    return gateway.internetGatewayId();
  }

  private String gatewayOf(String vpc) {
    return owned.where(Ec2Kind.INTERNET_GATEWAY, "attachment.vpc-id", vpc).stream()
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
