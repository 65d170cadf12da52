/** What the runner and the Spring Boot starter share, as the hosts of an extension. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.host;

import org.jspecify.annotations.NullMarked;
