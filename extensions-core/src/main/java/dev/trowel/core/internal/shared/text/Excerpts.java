package dev.trowel.core.internal.shared.text;

import org.apache.commons.lang3.StringUtils;

/** Shortens texts from outside, so that they fit a status or a log line. */
public final class Excerpts {
  private Excerpts() {}

  /** At most this many characters of a text: its start and its end, where a root cause stands. */
  public static String of(String text, int limit) {
    // A cut through a surrogate pair would leave text that cannot be encoded.
    return StringUtils.abbreviateMiddle(text, "…", limit).replaceAll("\\p{Cs}", "");
  }
}
