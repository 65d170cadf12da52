package dev.trowel.examples.aws;

import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.services.ec2.model.CreateVpcEndpointRequest;
import software.amazon.awssdk.services.ec2.model.VpcEndpoint;
import software.amazon.awssdk.services.ec2.model.VpcEndpointType;

/** The routes by which nodes reach services such as S3 without passing a NAT gateway. */
record GatewayEndpoints(Owned owned, InfrastructureState state, String vpc) {
  private static final String KEY = "VPCEndpoints/";

  void ensure(String region, List<String> services) throws InterruptedException {
    List<String> tables = state.all(InfrastructureState.inZone(".+", ZoneNetwork.TABLE));
    List<String> kept = new ArrayList<>();
    for (String service : services) {
      CreateVpcEndpointRequest.Builder request =
          CreateVpcEndpointRequest.builder()
              .vpcId(vpc)
              .vpcEndpointType(VpcEndpointType.GATEWAY)
              .serviceName("com.amazonaws." + region + "." + service)
              .routeTableIds(tables);
      VpcEndpoint endpoint =
          owned.findOrCreate(
              Ec2Kind.ENDPOINT,
              owned.shoot() + "-gw-" + service,
              it ->
                  owned
                      .ec2()
                      .createVpcEndpoint(request.tagSpecifications(it).build())
                      .vpcEndpoint());
      String id = endpoint.vpcEndpointId();
      state.put(KEY + service, id);
      kept.add(id);
      List<String> missing = new ArrayList<>(tables);
      missing.removeAll(endpoint.routeTableIds());
      if (!missing.isEmpty()) {
        owned.ec2().modifyVpcEndpoint(r -> r.vpcEndpointId(id).addRouteTableIds(missing));
      }
    }
    deleteAllBut(kept);
  }

  void deleteAllBut(List<String> kept) throws InterruptedException {
    List<String> unwanted = others(kept);
    if (!unwanted.isEmpty()) {
      owned.ec2().deleteVpcEndpoints(r -> r.vpcEndpointIds(unwanted));
      owned.session().await(unwanted + " still exist", () -> others(kept).isEmpty());
    }
    state
        .data()
        .entrySet()
        .removeIf(it -> it.getKey().startsWith(KEY) && !kept.contains(it.getValue()));
  }

  private List<String> others(List<String> kept) {
    return owned.all(Ec2Kind.ENDPOINT).stream()
        .filter(it -> it.vpcId().equals(vpc) && !kept.contains(it.vpcEndpointId()))
        .map(VpcEndpoint::vpcEndpointId)
        .toList();
  }
}
