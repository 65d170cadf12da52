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

/** The fields of provider-aws's InfrastructureConfig that are served. Others do not decode. */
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

  record Vpc(Optional<String> id, Optional<String> cidr) {}

  record Zone(
      String name, String workers, @JsonProperty("public") String publicRange, String internal) {}

  /** Needs no code, since no tag is ever removed. */
  record IgnoreTags(List<String> keys, List<String> keyPrefixes) {}

  /** A feature of provider-aws that may be named, but not switched on. */
  record Feature(boolean enabled) {
    static List<FieldError> refuse(String field, Optional<Feature> feature) {
      return feature.filter(Feature::enabled).map(on -> unsupported(field + ".enabled")).stream()
          .toList();
    }
  }

  static FieldError unsupported(String field) {
    return FieldError.forbidden(field, "this provider does not support it");
  }

  /** What is wrong with this config, which stands at a path, in a shoot with these networks. */
  List<FieldError> findings(String path, Optional<Shoot.Networking> shoot) {
    List<FieldError> findings = new ArrayList<>(Feature.refuse(path + ".dualStack", dualStack));
    findings.addAll(Feature.refuse(path + ".elasticFileSystem", elasticFileSystem));
    if (enableDedicatedTenancyForVPC) {
      findings.add(unsupported(path + ".enableDedicatedTenancyForVPC"));
    }
    if (networks.vpc().id().isPresent() == networks.vpc().cidr().isPresent()) {
      findings.add(FieldError.required(path + ".networks.vpc", "give either id or cidr"));
    }
    networks
        .vpc()
        .id()
        .filter(id -> !id.matches("vpc-[0-9a-f]+"))
        .ifPresent(
            id ->
                findings.add(
                    FieldError.invalid(
                        path + ".networks.vpc.id", id, "must be like vpc-0123abcd")));
    if (networks.zones().isEmpty()) {
      findings.add(FieldError.required(path + ".networks.zones", "name at least one zone"));
    }
    Set<String> seen = new HashSet<>();
    for (Zone zone : networks.zones()) {
      if (!seen.add(zone.name())) {
        findings.add(FieldError.duplicate(path + ".networks.zones", zone.name()));
      }
    }
    findings.addAll(rangeFindings(path + ".networks", shoot));
    return findings;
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
