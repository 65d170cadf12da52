/** What is wanted and what came of it. */
@NullMarked
package dev.trowel.storageclass.plan;

import org.jspecify.annotations.NullMarked;
