package dev.trowel.storageclass.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result for one class.
 *
 * @param name the class; or a journal that cannot be read
 * @param outcome what became of it
 * @param reason why, for people
 * @param differences all that a replacement changes
 * @param previous with {@link ClassOutcome#INCOMPLETE}, the old class as JSON; otherwise null
 */
public record ClassResult(
    String name,
    ClassOutcome outcome,
    String reason,
    List<Difference> differences,
    @Nullable String previous) {
  /** Copies the list. */
  public ClassResult {
    differences = List.copyOf(differences);
  }

  /** A copy with another outcome and reason, and without {@code previous}. */
  public ClassResult endedAs(ClassOutcome other, String why) {
    return new ClassResult(name, other, why, differences, null);
  }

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
}
