package dev.trowel.storageclass.plan;

import org.jspecify.annotations.Nullable;

/**
 * A field in which the desired class differs from the live one, after the server's defaults.
 *
 * @param field such as {@code parameters.type}
 * @param live null if it is unset
 * @param desired null if it is unset
 * @param driving whether it is a reason to replace the class
 */
public record Difference(
    String field, @Nullable String live, @Nullable String desired, boolean driving) {}
