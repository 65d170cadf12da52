package dev.trowel.examples.local;

import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Map;

/**
 * The {@code providerStatus}: what other extensions need in order to place machines.
 *
 * @param network the id of the network
 * @param subnets the range of each zone
 */
@Group(LocalProvider.GROUP)
@Version("v1alpha1")
record InfrastructureStatus(String network, Map<String, String> subnets) {}
