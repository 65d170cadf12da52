package dev.trowel.examples.aws;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.trowel.core.FieldError;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.network.CidrChecks;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** provider-aws's InfrastructureConfig, as far as it needs nothing {@link Unsupported}. */
@Group(AwsProvider.GROUP)
@Version(AwsProvider.VERSION)
record InfrastructureConfig(
    Networks networks,
    Optional<Boolean> enableECRAccess,
    Optional<Boolean> enableMTUCustomizer,
    Optional<IgnoreTags> ignoreTags,
    Optional<Feature> dualStack,
    Optional<Feature> elasticFileSystem,
    boolean enableDedicatedTenancyForVPC) {
  record Networks(Vpc vpc, List<Zone> zones) {}

  record Vpc(Optional<String> id, Optional<String> cidr, List<String> gatewayEndpoints) {}

  record Zone(
      String name,
      String workers,
      @JsonProperty("public") String publicRange,
      String internal,
      Optional<String> elasticIPAllocationID) {}

  /** Needs no code, since no tag is ever removed. */
  record IgnoreTags(List<String> keys, List<String> keyPrefixes) {}

  /** A feature of provider-aws that may be named, but not switched on. */
  record Feature(boolean enabled, Optional<String> id, Optional<String> ingressClassName) {}

  /** What is wrong with this config, which stands at a path, in a shoot with these networks. */
  List<FieldError> findings(String path, Optional<Shoot.Networking> shoot) {
    List<FieldError> findings = new ArrayList<>();
    if (networks.vpc().id().isPresent() == networks.vpc().cidr().isPresent()) {
      findings.add(FieldError.required(path + ".networks.vpc", "give either id or cidr"));
    }
    if (networks.zones().isEmpty()) {
      findings.add(FieldError.required(path + ".networks.zones", "name at least one zone"));
    }
    String vpc = path + ".networks.vpc.";
    String zones = path + ".networks.zones[].";
    checkNames(vpc + "id", networks.vpc().id().stream(), "vpc-[0-9a-f]+", findings);
    checkNames(
        vpc + "gatewayEndpoints", networks.vpc().gatewayEndpoints().stream(), "[\\w.-]+", findings);
    checkNames(
        zones + "name",
        networks.zones().stream().map(Zone::name),
        "[a-z]+-[a-z-]+-\\d[a-z\\d-]*",
        findings);
    Stream<String> addresses =
        networks.zones().stream().flatMap(it -> it.elasticIPAllocationID().stream());
    checkNames(zones + "elasticIPAllocationID", addresses, "eipalloc-[0-9a-f]+", findings);
    findings.addAll(rangeFindings(path + ".networks", shoot));
    return findings;
  }

  private static void checkNames(
      String field, Stream<String> names, String form, List<FieldError> findings) {
    Set<String> seen = new HashSet<>();
    for (String name : names.toList()) {
      if (!name.matches(form)) {
        findings.add(FieldError.invalid(field, name, "must match " + form));
      } else if (!seen.add(name)) {
        findings.add(FieldError.duplicate(field, name));
      }
    }
  }

  private List<FieldError> rangeFindings(String path, Optional<Shoot.Networking> shoot) {
    CidrChecks checks = new CidrChecks();
    List<CidrChecks.Range> inCluster =
        List.of(
            checks.range(
                "the Shoot's spec.networking.pods", shoot.map(Shoot.Networking::pods).orElse(null)),
            checks.range(
                "the Shoot's spec.networking.services",
                shoot.map(Shoot.Networking::services).orElse(null)));
    CidrChecks.Range vpc =
        checks
            .range(path + ".vpc.cidr", networks.vpc().cidr().orElse(null))
            .ipv4()
            .prefixBetween(16, 28)
            .apartFrom(inCluster);
    CidrChecks.Range nodes =
        checks
            .range(
                "the Shoot's spec.networking.nodes",
                shoot.map(Shoot.Networking::nodes).orElse(null))
            .within(vpc);
    List<CidrChecks.Range> taken = new ArrayList<>(inCluster);
    for (int i = 0; i < networks.zones().size(); i++) {
      for (SubnetRole role : SubnetRole.values()) {
        CidrChecks.Range subnet =
            checks.range(
                "%s.zones[%s].%s".formatted(path, i, role.field),
                role.rangeIn(networks.zones().get(i)));
        taken.add(subnet.ipv4().prefixBetween(16, 28).within(vpc).apartFrom(taken));
        if (role == SubnetRole.WORKERS) {
          subnet.within(nodes);
        }
      }
    }
    return checks.findings();
  }
}
