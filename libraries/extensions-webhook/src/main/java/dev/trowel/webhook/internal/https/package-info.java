/** A small HTTPS server on the JDK's TLS sockets. It knows nothing of webhooks. */
@NullMarked
package dev.trowel.webhook.internal.https;

import org.jspecify.annotations.NullMarked;
