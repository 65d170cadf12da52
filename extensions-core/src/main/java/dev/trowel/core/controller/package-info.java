/** Building controllers, and running them inside another program. */
@NullMarked
package dev.trowel.core.controller;

import org.jspecify.annotations.NullMarked;
