/** CustomResourceDefinitions that accept any content. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.crd;

import org.jspecify.annotations.NullMarked;
