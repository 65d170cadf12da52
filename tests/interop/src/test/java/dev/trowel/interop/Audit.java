package dev.trowel.interop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.Json;
import dev.trowel.interop.landscape.Kubernetes;
import dev.trowel.interop.landscape.Workspace;
import java.util.List;
import java.util.regex.Pattern;

/** What the API servers' audit logs say about the requests of extensions and trowel controllers. */
final class Audit {
  private static final Pattern OURS =
      Pattern.compile("\"username\":\"system:serviceaccount:(extension-|trowel:)");

  private Audit() {}

  /** Also fails if the log lacks our requests, in which case it could show nothing. */
  static void assertNothingWasForbidden(String cluster) {
    List<String> ours =
        Workspace.read(Kubernetes.auditLog(cluster)).lines().filter(OURS.asPredicate()).toList();
    assertThat(ours).as("our requests in the audit log of %s", cluster).isNotEmpty();
    assertThat(
            ours.stream()
                .filter(line -> line.contains("\"code\":403") && line.endsWith("}"))
                .map(line -> Json.read(line, JsonNode.class).at("/responseStatus/message").asText())
                .distinct())
        .as("requests that %s has forbidden", cluster)
        .isEmpty();
  }
}
