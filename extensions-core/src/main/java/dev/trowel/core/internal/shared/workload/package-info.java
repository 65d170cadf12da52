/** Whether workloads are healthy, and whether applied objects are ready. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.workload;

import org.jspecify.annotations.NullMarked;
