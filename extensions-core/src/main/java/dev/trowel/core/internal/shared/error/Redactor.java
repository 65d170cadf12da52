package dev.trowel.core.internal.shared.error;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.internal.shared.text.Excerpts;
import java.util.Base64;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Keeps the values of the Secrets that a reconcile has read out of its status and logs.
 * Thread-safe.
 */
public final class Redactor {
  /** A shorter value, such as {@code true}, would redact ordinary words. */
  private static final int SHORTEST = 6;

  /** Whole keys only: {@code regionToken} or {@code zoneKey} may well be a secret. */
  private static final Pattern PLACE_KEY =
      Pattern.compile(
          "(aws|os)?[-_]?(default)?[-_]?(region|location|(availability[-_]?)?zone)[-_]?(name)?",
          Pattern.CASE_INSENSITIVE);

  /** Words and small numbers, as in {@code eu-west-1}, {@code westus2} or {@code RegionOne}. */
  private static final Pattern PLACE =
      Pattern.compile(
          "(?=.{1,63}$)(?:[A-Z]?[a-z]{1,20}+){1,3}+\\d{0,2}(?:[-.][a-z]{0,20}\\d{0,2}[a-z]?){0,5}");

  private final Set<String> secrets = ConcurrentHashMap.newKeySet();

  /** Hides this value from now on, as text and in the base64 form that a Secret stores. */
  public void hide(byte[] value) {
    String text = new String(value, UTF_8).strip();
    if (text.length() >= SHORTEST) {
      secrets.add(text);
      secrets.add(Base64.getEncoder().encodeToString(value));
    }
  }

  /**
   * Hides the value of a Secret's key, unless it only names a place: the key is {@code region},
   * {@code zone}, {@code location} or a spelling such as {@code AWS_REGION}, and the value looks
   * like {@code eu-west-1}. A cloud's messages are full of such names.
   */
  public void hide(String key, byte[] value) {
    if (!PLACE_KEY.matcher(key).matches()
        || !PLACE.matcher(new String(value, UTF_8).strip()).matches()) {
      hide(value);
    }
  }

  /** The text without the hidden values, and shortened in its middle to fit a status. */
  public String clean(String text) {
    return Excerpts.of(redacted(text), Failure.LONGEST_MESSAGE);
  }

  /** What an exception says, without the hidden values. */
  public Failure read(Throwable thrown, KnownCodes known) {
    return Failure.of(thrown, known, this::redacted);
  }

  private String redacted(String text) {
    String result = text;
    // Longest first, or a value that contains another would be left half readable.
    for (String secret :
        secrets.stream().sorted(Comparator.comparing(String::length).reversed()).toList()) {
      result = result.replace(secret, "[redacted]");
    }
    return result;
  }

  /** A copy of the exception that is safe to log. */
  public Throwable clean(Throwable thrown) {
    return Loggable.of(thrown, this::redacted);
  }
}
