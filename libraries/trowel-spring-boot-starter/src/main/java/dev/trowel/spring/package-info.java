/** Runs a Spring Boot application's {@code Controller} and {@code Webhook} beans. */
@NullMarked
package dev.trowel.spring;

import org.jspecify.annotations.NullMarked;
