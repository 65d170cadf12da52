/** Whether Kubernetes' workloads are healthy, and whether applied objects are ready. */
@NullMarked
package dev.trowel.core.workload;

import org.jspecify.annotations.NullMarked;
