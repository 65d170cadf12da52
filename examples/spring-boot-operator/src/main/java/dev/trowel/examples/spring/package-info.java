/** A Spring Boot application that is a Gardener extension too. */
@NullMarked
package dev.trowel.examples.spring;

import org.jspecify.annotations.NullMarked;
