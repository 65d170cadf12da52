package dev.trowel.components.secrets;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.util.regex.Pattern;

/** Checks that the specs and the manager share. */
final class Arguments {
  private static final Pattern LABEL = Pattern.compile("[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?");
  private static final Pattern NAME = Pattern.compile("[a-z0-9]+((-+|\\.)[a-z0-9]+)*");

  private Arguments() {}

  static String identity(String identity) {
    checkArgument(
        LABEL.matcher(identity).matches(),
        "the identity \"%s\" is no label value; use 1 to 63 letters, digits, '-', '_' and '.'",
        identity);
    return identity;
  }

  static String name(String name, int limit) {
    checkArgument(
        name.length() <= limit && NAME.matcher(name).matches(),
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
