package dev.trowel.core.internal.shared.name;

import static com.google.common.base.Preconditions.checkArgument;

/** Kubernetes' rules for names and label values. */
public final class Names {
  /** The regular expression for a DNS label, such as the name of a namespace. */
  public static final String LABEL = "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?";

  private static final String REFUSAL =
      "\"%s\" cannot name %s; use lower-case letters, digits and -";

  private Names() {}

  /** Whether a text is a DNS subdomain, as the names of most objects must be. */
  public static boolean isSubdomain(String text) {
    return text.length() <= 253 && text.matches("[a-z0-9]+((-+|\\.)[a-z0-9]+)*");
  }

  /** Whether a text can be the value of a label, or the part of a key after the slash. */
  public static boolean isLabelValue(String text) {
    return text.matches("[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?");
  }

  /** Refuses a name that is no DNS label. The message says what it names, such as "a namespace". */
  public static void requireLabel(String name, String what) {
    checkArgument(name.matches(LABEL), REFUSAL, name, what);
  }

  /** As {@link #requireLabel}, for a DNS subdomain. */
  public static void requireSubdomain(String name, String what) {
    checkArgument(isSubdomain(name), REFUSAL, name, what);
  }
}
