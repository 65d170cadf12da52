package dev.trowel.testkit.internal.server;

import dev.trowel.core.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;

/** The credentials of one {@code kube-apiserver}, in the directory where it keeps its own. */
public record ServerFiles(Path directory) {
  /** The certificates that a client must trust. The server writes them when it first starts. */
  public Path authority() {
    return directory.resolve("apiserver.crt");
  }

  public boolean hasAuthority() {
    // The server writes its key once the certificates are complete.
    return Files.exists(directory.resolve("apiserver.key"));
  }

  /** Writes a token file with an administrator, and with the users of further such files. */
  public Path writeTokens(String adminToken, List<Path> others) throws IOException {
    Path tokens =
        Files.writeString(
            directory.resolve("tokens.csv"), adminToken + ",admin,admin,system:masters\n");
    for (Path other : others) {
      Files.write(tokens, Files.readAllBytes(other), StandardOpenOption.APPEND);
    }
    return tokens;
  }

  /** An RSA key would take seconds to make. The server finds an EC key's halves in one file. */
  public Path writeSigningKey() throws IOException, GeneralSecurityException {
    KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
    return Files.writeString(
        directory.resolve("service-accounts.key"),
        pem("PRIVATE KEY", keys.getPrivate()) + pem("PUBLIC KEY", keys.getPublic()));
  }

  public Path writeKubeconfig(String name, String server, String token) {
    try {
      return Files.writeString(
          directory.resolve(name + ".kubeconfig"),
          """
          apiVersion: v1
          kind: Config
          current-context: local
          contexts:
          - name: local
            context: {cluster: local, user: local}
          clusters:
          - name: local
            cluster: {server: "%s", certificate-authority: %s}
          users:
          - name: local
            user: {token: "%s"}
          """
              .formatted(server, Json.text(authority().toString()), token));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String pem(String label, Key key) {
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
        .formatted(label, Base64.getMimeEncoder().encodeToString(key.getEncoded()));
  }
}
