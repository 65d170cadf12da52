package dev.trowel.interop.landscape;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.internal.Yaml;
import java.net.URI;
import java.nio.file.Path;
import java.util.Base64;

/**
 * The content of a kubeconfig that names no other file.
 *
 * @param cluster the server and what to trust
 * @param user the credentials
 */
public record Access(ObjectNode cluster, ObjectNode user) {
  /** The administrator of one of the test kit's servers. */
  public static Access to(LocalApiServer server) {
    Access kit = in(server.kubeconfig());
    Path authority = Path.of(kit.cluster.remove("certificate-authority").asText());
    kit.cluster.put("certificate-authority-data", Workspace.read(authority).getBytes(UTF_8));
    return kit;
  }

  public static Access in(Path kubeconfig) {
    ObjectNode file = Yaml.object(Workspace.read(kubeconfig));
    return new Access(
        (ObjectNode) file.at("/clusters/0/cluster"), (ObjectNode) file.at("/users/0/user"));
  }

  /** For a shoot, whose CA changes. */
  static Access unverified(String host, String token) {
    return new Access(
        Json.object().put("server", "https://" + host).put("insecure-skip-tls-verify", true),
        Json.object().put("token", token));
  }

  public Access withToken(String token) {
    return new Access(cluster, Json.object().put("token", token));
  }

  Access withCertificate(SelfSigned certificate) {
    return new Access(
        cluster,
        Json.object()
            .put("client-certificate-data", Workspace.read(certificate.file()).getBytes(UTF_8))
            .put("client-key-data", Workspace.read(certificate.keyFile()).getBytes(UTF_8)));
  }

  URI server() {
    return URI.create(cluster.path("server").asText());
  }

  String authority() {
    return new String(
        Base64.getDecoder().decode(cluster.path("certificate-authority-data").asText()), UTF_8);
  }

  public String text() {
    return """
    apiVersion: v1
    kind: Config
    current-context: interop
    contexts: [{name: interop, context: {cluster: interop, user: interop}}]
    clusters: [{name: interop, cluster: %s}]
    users: [{name: interop, user: %s}]
    """
        .formatted(cluster, user);
  }

  public String base64() {
    return Base64.getEncoder().encodeToString(text().getBytes(UTF_8));
  }

  public Path writeTo(Path file) {
    return Workspace.write(file, text());
  }
}
