/** The default bootstrapper, which applies manifests and keeps an inventory of them. */
@NullMarked
package dev.trowel.seed.manifests;

import org.jspecify.annotations.NullMarked;
