/**
 * What prepares a seed cluster. Implement {@link dev.trowel.seed.bootstrap.Bootstrapper}, or use
 * the default one.
 */
@NullMarked
package dev.trowel.seed.bootstrap;

import org.jspecify.annotations.NullMarked;
