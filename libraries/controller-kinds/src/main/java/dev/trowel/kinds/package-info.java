/** The eleven extension kinds besides Infrastructure, each with its model and its controller. */
@NullMarked
package dev.trowel.kinds;

import org.jspecify.annotations.NullMarked;
