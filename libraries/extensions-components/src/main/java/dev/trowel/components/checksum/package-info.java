/** Makes pods roll when their Secrets and ConfigMaps change. */
@NullMarked
package dev.trowel.components.checksum;

import org.jspecify.annotations.NullMarked;
