/** Kubernetes' rules for names and label values. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.name;

import org.jspecify.annotations.NullMarked;
