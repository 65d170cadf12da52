/** What the controllers of extension objects share. Not API. */
@NullMarked
package dev.trowel.core.internal.shared.controller;

import org.jspecify.annotations.NullMarked;
