/**
 * Certificate authorities and certificates, kept in Secrets as Gardener's secrets manager keeps
 * them. Start at {@link dev.trowel.components.secrets.SecretsManager}.
 */
@NullMarked
package dev.trowel.components.secrets;

import org.jspecify.annotations.NullMarked;
