package dev.trowel.cli;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Source;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** Reads from a seed as far as the permissions go, and notes what was refused. Thread-safe. */
final class SeedReader {
  private final ApiClient api;
  private final Map<String, String> refusals = new ConcurrentSkipListMap<>();

  SeedReader(ApiClient api) {
    this.api = api;
  }

  /** Holds one page at a time. Empty if the kind has no CRD, or may not be listed. */
  <T extends HasMetadata> Optional<List<T>> list(Source<T> source, Predicate<T> wanted) {
    return read("list", source.kind(), client -> client.list(source).filter(wanted).toList());
  }

  /** Empty if the read is refused. A seed that does not answer at all is an exception. */
  <T> Optional<T> read(String verb, ResourceKind<?> kind, Function<ApiClient, T> request) {
    try {
      return Optional.of(request.apply(api));
    } catch (KubernetesClientException e) {
      if (ApiFailure.UNAUTHORIZED.is(e) || ApiFailure.NO_ANSWER.is(e)) {
        throw e;
      }
      if (!ApiFailure.NOT_FOUND.is(e)) {
        refusals.putIfAbsent(verb + " " + kind.resourceName(), ApiFailure.messageOf(e));
      }
      return Optional.empty();
    }
  }

  /** One line for each kind that could not be read. */
  List<String> refusals() {
    return refusals.entrySet().stream()
        .map(refusal -> "could not " + refusal.getKey() + ": " + refusal.getValue())
        .toList();
  }
}
