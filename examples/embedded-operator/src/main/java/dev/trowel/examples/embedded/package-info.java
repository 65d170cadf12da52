/** An ordinary operator on the Java Operator SDK, which also serves Gardener's Infrastructures. */
@NullMarked
package dev.trowel.examples.embedded;

import org.jspecify.annotations.NullMarked;
