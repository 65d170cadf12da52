/**
 * Edits that mutators often make: to flags, named items of a list, command lines, systemd units and
 * files. Each keeps the order, puts new items last and changes nothing when it is repeated. The
 * results are those of Gardener's Go helpers, so a port of an extension rolls no pod.
 */
@NullMarked
package dev.trowel.webhook.edit;

import org.jspecify.annotations.NullMarked;
