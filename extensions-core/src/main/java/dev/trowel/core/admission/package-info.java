/**
 * What the runner and the test kit know of admission webhooks, without the module that has them.
 */
@NullMarked
package dev.trowel.core.admission;

import org.jspecify.annotations.NullMarked;
