/** What the test kit needs of this module beyond its public API. It may change in any release. */
@NullMarked
package dev.trowel.webhook.internal;

import org.jspecify.annotations.NullMarked;
