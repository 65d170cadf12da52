/** Admission webhooks, and the server that answers and registers them. */
@NullMarked
package dev.trowel.webhook;

import org.jspecify.annotations.NullMarked;
