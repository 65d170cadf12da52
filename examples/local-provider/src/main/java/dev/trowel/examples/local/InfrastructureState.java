package dev.trowel.examples.local;

import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/**
 * The {@code state}: all that another seed needs in order to find the shoot's resources.
 *
 * @param network the id of the network
 */
@Group(LocalProvider.GROUP)
@Version("v1alpha1")
record InfrastructureState(String network) {}
