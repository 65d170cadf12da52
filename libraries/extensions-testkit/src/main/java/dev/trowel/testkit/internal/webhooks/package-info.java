/** Serves and calls the webhooks under test. */
@NullMarked
package dev.trowel.testkit.internal.webhooks;

import org.jspecify.annotations.NullMarked;
