package dev.trowel.examples.aws;

import static com.google.common.base.Preconditions.checkArgument;

import dev.trowel.core.Context;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/**
 * How AWS is reached.
 *
 * @param endpoint gets every call in place of AWS's own endpoints
 * @param settlingTime after which a search shows what was just created. A failed call is not
 *     repeated sooner, so it finds what it has made.
 * @param patience the limit of each wait for AWS
 */
record Aws(Optional<URI> endpoint, Duration settlingTime, Duration patience) {
  /** With an empty URL, AWS itself. */
  static Aws at(String url) {
    checkArgument(
        url.matches("|https?://[^/\\s]+/?"),
        "--aws-endpoint must be like https://host:port, but is %s",
        url);
    return new Aws(
        Optional.of(url).filter(text -> !text.isEmpty()).map(URI::create),
        Duration.ofSeconds(10),
        Duration.ofMinutes(5));
  }

  boolean usesTls() {
    return endpoint.map(url -> url.getScheme().equals("https")).orElse(true);
  }

  /** Signs in with the object's Secret. */
  Session signIn(Context context, String region) {
    return new Session(this, context, context.secret(), region);
  }
}
