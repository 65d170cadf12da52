package dev.trowel.examples.aws;

import java.util.Map;

/** The three subnets of a zone. */
enum SubnetRole {
  WORKERS("workers", "nodes", "SubnetWorkers", "nodes"),
  PUBLIC("public", "public", "SubnetPublicUtility", "public-utility"),
  INTERNAL("internal", "internal", "SubnetPrivateUtility", "private-utility");

  /** What it is called in the config of a zone, in the status, and in the state. */
  final String field;

  final String purpose;
  final String key;
  private final String infix;

  SubnetRole(String field, String purpose, String key, String infix) {
    this.field = field;
    this.purpose = purpose;
    this.key = key;
    this.infix = infix;
  }

  String nameIn(String shoot, int zoneNumber) {
    return shoot + "-" + infix + "-z" + zoneNumber;
  }

  String rangeIn(InfrastructureConfig.Zone zone) {
    return switch (this) {
      case WORKERS -> zone.workers();
      case PUBLIC -> zone.publicRange();
      case INTERNAL -> zone.internal();
    };
  }

  /** Those by which the cloud-controller-manager chooses subnets for load balancers. */
  Map<String, String> tags() {
    return switch (this) {
      case WORKERS -> Map.of();
      case PUBLIC -> Map.of("kubernetes.io/role/elb", "1");
      case INTERNAL -> Map.of("kubernetes.io/role/internal-elb", "1");
    };
  }
}
