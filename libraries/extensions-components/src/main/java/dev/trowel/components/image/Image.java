package dev.trowel.components.image;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A container image that an {@link ImageVector} has chosen. Immutable. */
public final class Image {
  private final String reference;
  private final @Nullable String repository;
  private final @Nullable String tag;
  private final @Nullable String version;

  Image(
      String reference,
      @Nullable String repository,
      @Nullable String tag,
      @Nullable String version) {
    this.reference = reference;
    this.repository = repository;
    this.tag = tag;
    this.version = version;
  }

  /** The text for a container's {@code image} field. */
  public String reference() {
    return reference;
  }

  /** The repository; empty if the entry gives a whole {@code ref}. */
  public Optional<String> repository() {
    return Optional.ofNullable(repository);
  }

  /**
   * The tag or digest. If the entry has a repository and no tag, it is the target version with a
   * leading {@code v}. Empty if the entry gives a whole {@code ref}.
   */
  public Optional<String> tag() {
    return Optional.ofNullable(tag);
  }

  /**
   * The version of the program in the image; by default the tag. It stays when an overwrite
   * replaces the tag, as with a digest.
   */
  public Optional<String> version() {
    return Optional.ofNullable(version);
  }

  /** The {@linkplain #reference reference}. */
  @Override
  public String toString() {
    return reference;
  }
}
