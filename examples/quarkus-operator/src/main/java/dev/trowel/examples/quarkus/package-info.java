/** A Quarkus application that is a Gardener extension too. */
@NullMarked
package dev.trowel.examples.quarkus;

import org.jspecify.annotations.NullMarked;
