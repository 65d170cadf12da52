package dev.trowel.components.image;

import java.util.Optional;

/**
 * A container image that an {@link ImageVector} has chosen.
 *
 * @param reference the text for a container's {@code image} field
 * @param repository the repository; empty if the entry gives a whole {@code ref}
 * @param tag the tag or digest; empty if the entry gives a whole {@code ref}. If the entry has a
 *     repository and no tag, it is the target version with a leading {@code v}.
 * @param version the version of the program in the image, by default the tag. It stays when an
 *     overwrite replaces the tag, for example with a digest.
 */
public record Image(
    String reference, Optional<String> repository, Optional<String> tag, Optional<String> version) {
  /** Returns the {@linkplain #reference reference}. */
  @Override
  public String toString() {
    return reference;
  }
}
