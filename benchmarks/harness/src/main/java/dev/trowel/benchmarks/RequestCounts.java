package dev.trowel.benchmarks;

import dev.trowel.core.client.ApiClient;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * What the API server itself has counted, by verb, for the kinds that Gardener's controllers use.
 */
final class RequestCounts {
  private static final Pattern LINE =
      Pattern.compile(
          "^apiserver_request_total\\{(.*verb=\"(\\w+)\".*)} (\\S+)$", Pattern.MULTILINE);
  private static final Pattern OURS =
      Pattern.compile("gardener\\.cloud|resource=\"(secrets|events)\"");

  private RequestCounts() {}

  /** A watch is counted when it ends. */
  static long of(ApiClient api, Predicate<String> verbs) {
    return LINE.matcher(api.send("GET", "/metrics", "text/plain", null))
        .results()
        .filter(line -> OURS.matcher(line.group(1)).find() && verbs.test(line.group(2)))
        .mapToLong(line -> (long) Double.parseDouble(line.group(3)))
        .sum();
  }
}
