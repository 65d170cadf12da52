/** A provider for AWS that takes the API, resource names and tags of Gardener's provider-aws. */
@NullMarked
package dev.trowel.examples.aws;

import org.jspecify.annotations.NullMarked;
