package dev.trowel.examples.aws;

import dev.trowel.core.FieldError;
import dev.trowel.examples.aws.InfrastructureConfig.Feature;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** provider-aws's ControlPlaneConfig. */
@Group(AwsProvider.GROUP)
@Version(AwsProvider.VERSION)
record ControlPlaneConfig(
    Optional<CloudController> cloudControllerManager,
    Optional<Storage> storage,
    Optional<Feature> loadBalancerController) {
  record CloudController(Map<String, Boolean> featureGates, boolean useCustomRouteController) {}

  record Storage(Optional<Boolean> managedDefaultClass) {}

  boolean usesRouteController() {
    return cloudControllerManager.filter(CloudController::useCustomRouteController).isPresent();
  }

  boolean managesDefaultClass() {
    return storage.flatMap(Storage::managedDefaultClass).orElse(true);
  }

  Map<String, Boolean> featureGates() {
    return new TreeMap<>(
        cloudControllerManager.map(CloudController::featureGates).orElse(Map.of()));
  }

  List<FieldError> findings(String path) {
    String field = path + ".cloudControllerManager.featureGates";
    return featureGates().keySet().stream()
        .filter(gate -> !gate.matches("\\w+"))
        .map(gate -> FieldError.invalid(field, gate, "is not the name of a feature gate"))
        .toList();
  }
}
