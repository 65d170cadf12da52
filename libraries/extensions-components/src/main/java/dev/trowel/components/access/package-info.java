/** Credentials that Gardener issues: tokens for a shoot's API server, and workload identities. */
@NullMarked
package dev.trowel.components.access;

import org.jspecify.annotations.NullMarked;
