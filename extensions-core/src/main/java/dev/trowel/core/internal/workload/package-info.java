/** Whether Kubernetes' workloads are healthy and have rolled out. */
@NullMarked
package dev.trowel.core.internal.workload;

import org.jspecify.annotations.NullMarked;
