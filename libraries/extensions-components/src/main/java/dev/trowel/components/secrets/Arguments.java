package dev.trowel.components.secrets;

import static com.google.common.base.Preconditions.checkArgument;

import dev.trowel.core.internal.shared.name.Names;
import java.time.Duration;

/** The checks that the specs of CAs and certificates share. */
final class Arguments {

  private Arguments() {}

  static String name(String name, int limit) {
    checkArgument(
        name.length() <= limit && Names.isSubdomain(name),
        "\"%s\" cannot name a Secret; use 1 to %s lower-case letters, digits, '-' and '.'",
        name,
        limit);
    return name;
  }

  static Duration validity(String name, Duration validity) {
    checkArgument(
        validity.toDays() > Renewal.MARGIN.toDays() && validity.toDays() <= 36_500,
        "%s: the validity %s is not between 11 days and 100 years; renewal begins 10 days before"
            + " the end",
        name,
        validity);
    return validity;
  }
}
