/** Whether Kubernetes' workloads have rolled out. */
@NullMarked
package dev.trowel.core.internal.workload;

import org.jspecify.annotations.NullMarked;
