package dev.trowel.kinds;

import org.jspecify.annotations.Nullable;

/** Where a bastion or a load balancer can be reached. The IP address or the DNS name is enough. */
public record Endpoint(@Nullable String ip, @Nullable String hostname) {}
