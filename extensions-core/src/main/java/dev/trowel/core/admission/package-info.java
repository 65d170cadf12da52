/** What the runner needs to serve admission webhooks, without the module that has them. */
@NullMarked
package dev.trowel.core.admission;

import org.jspecify.annotations.NullMarked;
