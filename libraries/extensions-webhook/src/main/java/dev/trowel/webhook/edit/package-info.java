/**
 * Edits that mutators often make: to flags, named items of a list, command lines, systemd units and
 * files. Each keeps the order, puts new items last and changes nothing when it is repeated. Flags
 * and items come out in the order that Gardener's Go helpers give, so a port rolls no pod.
 */
@NullMarked
package dev.trowel.webhook.edit;

import org.jspecify.annotations.NullMarked;
