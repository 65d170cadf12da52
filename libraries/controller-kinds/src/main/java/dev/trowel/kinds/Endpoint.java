package dev.trowel.kinds;

import org.jspecify.annotations.Nullable;

/**
 * Where a bastion or a load balancer can be reached. Either the address or the name is enough.
 *
 * @param ip its address
 * @param hostname its DNS name
 */
public record Endpoint(@Nullable String ip, @Nullable String hostname) {}
