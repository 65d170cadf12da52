package dev.trowel.core.internal.runtime;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import dev.trowel.core.client.Access;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.error.Failure;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The checks at start-up, which turn a missing permission or CRD into one clear line. */
final class Preflight {
  private Preflight() {}

  /** Raises an {@link IllegalStateException} if something is missing. */
  static void check(ApiClient client, Scope... scopes) {
    List<Access> required =
        Stream.of(scopes).flatMap(scope -> scope.requiredAccess().stream()).toList();
    try {
      // Asking takes a POST, so controllers that only read do not ask; the lists tell enough.
      if (!required.stream().allMatch(Access::isReadOnly)) {
        refuse(
            client,
            "permissions",
            "; ",
            required.stream().distinct().flatMap(access -> access.deniedTo(client).stream()));
      }
      Set<String> asked = new HashSet<>();
      refuse(
          client,
          "CRDs",
          ", ",
          Stream.of(scopes)
              .flatMap(Scope::requiredSources)
              .filter(source -> asked.add(source.path("")) && !client.serves(source))
              .map(source -> source.kind().resourceName()));
    } catch (KubernetesClientException e) {
      throw new IllegalStateException("cannot use the API server: " + Failure.messageOf(e), e);
    }
  }

  private static void refuse(
      ApiClient client, String what, String separator, Stream<String> missing) {
    String names = missing.distinct().collect(joining(separator));
    checkState(names.isEmpty(), "missing %s at %s: %s", what, client.server(), names);
  }
}
