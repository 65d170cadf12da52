package dev.trowel.core.kubeconfig;

import static com.google.common.base.Strings.isNullOrEmpty;
import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.shared.json.Mappers;
import dev.trowel.core.json.Json;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.api.model.ExecEnvVar;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A program that prints an ExecCredential. Its standard error is that of this process. */
final class ExecPlugin {
  private static final String V1 = "client.authentication.k8s.io/v1";
  private static final String V1BETA1 = V1 + "beta1";

  /** Long enough for a person to log in with a browser. */
  private static final Duration LIMIT = Duration.ofMinutes(5);

  private final Entry<AuthInfo> user;
  private final ExecConfig exec;
  private final Route route;
  private final String mode;

  ExecPlugin(Entry<AuthInfo> user, Route route) {
    this.user = user;
    this.exec = user.value().getExec();
    this.route = route;
    String version = nullToEmpty(exec.getApiVersion());
    mode =
        isNullOrEmpty(exec.getInteractiveMode()) && version.equals(V1BETA1)
            ? "IfAvailable"
            : nullToEmpty(exec.getInteractiveMode());
    user.check(!isNullOrEmpty(exec.getCommand()), "exec.command", "Required value");
    user.check(
        List.of(V1, V1BETA1).contains(version),
        "exec.apiVersion",
        "it must be " + V1 + " or " + V1BETA1);
    user.check(
        mode.matches("Never|IfAvailable|Always"),
        "exec.interactiveMode",
        "it must be Never, IfAvailable or Always");
    for (ExecEnvVar variable : Entry.items(exec.getEnv())) {
      user.check(
          nullToEmpty(variable.getName()).matches("[^=\\x00]+")
              && !nullToEmpty(variable.getValue()).contains("\0"),
          "exec.env",
          "each variable needs a valid name and value");
    }
  }

  Credential run() {
    Process process = start();
    var ended =
        process
            .onExit()
            .orTimeout(LIMIT.toSeconds(), TimeUnit.SECONDS)
            .exceptionally(late -> kill(process));
    try (InputStream out = process.getInputStream()) {
      process.getOutputStream().close();
      byte[] answer = out.readNBytes(Entry.MAX_BYTES + 1);
      check(answer.length <= Entry.MAX_BYTES, "printed more than 4 MiB");
      int exitCode = ended.join().onExit().join().exitValue();
      check(exitCode == 0, "failed with exit code " + exitCode);
      return credentialIn(answer);
    } catch (IOException e) {
      throw user.refusal("exec", "the answer of " + exec.getCommand() + " breaks off");
    } finally {
      if (process.isAlive()) {
        var unused = kill(process);
      }
    }
  }

  private static Process kill(Process process) {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    return process.destroyForcibly();
  }

  @SuppressWarnings("SystemConsoleNull") // Java 17 has no Console.isTerminal.
  private Process start() {
    boolean interactive = !mode.equals("Never") && System.console() != null;
    user.check(
        interactive || !mode.equals("Always"),
        "exec.interactiveMode",
        "it is Always, but there is no terminal");
    String command = exec.getCommand();
    List<String> line = new ArrayList<>();
    line.add(
        command.contains(File.separator) ? user.directory().resolve(command).toString() : command);
    line.addAll(Entry.items(exec.getArgs()));
    ProcessBuilder builder =
        new ProcessBuilder(line)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .redirectInput(
                interactive ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.PIPE);
    for (ExecEnvVar variable : Entry.items(exec.getEnv())) {
      builder.environment().put(variable.getName(), nullToEmpty(variable.getValue()));
    }
    ObjectNode info =
        Json.object().put("kind", "ExecCredential").put("apiVersion", exec.getApiVersion());
    ObjectNode spec = info.putObject("spec").put("interactive", interactive);
    if (Boolean.TRUE.equals(exec.getProvideClusterInfo())) {
      spec.set("cluster", route.clusterInfo());
    }
    builder.environment().put("KUBERNETES_EXEC_INFO", Json.text(info));
    try {
      return builder.start();
    } catch (IOException e) {
      throw user.refusal(
          "exec.command", (e.getMessage() + "\n" + nullToEmpty(exec.getInstallHint())).strip());
    }
  }

  private Credential credentialIn(byte[] output) {
    JsonNode answer;
    try {
      answer =
          requireNonNull(Mappers.YAML.unmarshal(new ByteArrayInputStream(output), JsonNode.class));
    } catch (RuntimeException e) {
      // The parser's message quotes the input.
      throw user.refusal("exec", exec.getCommand() + " printed no ExecCredential");
    }
    check(
        answer.path("apiVersion").asText().equals(exec.getApiVersion())
            && answer.path("kind").asText("ExecCredential").equals("ExecCredential"),
        "printed no ExecCredential of " + exec.getApiVersion());
    JsonNode status = answer.path("status");
    String token = user.headerValue("exec: status.token", status.path("token").asText(""));
    Pem certificate = pem(status, "clientCertificateData");
    Pem key = pem(status, "clientKeyData");
    boolean certified = Entry.anySet(certificate.text(), key.text());
    check(certified || !token.isEmpty(), "gave neither a token nor a certificate");
    String expiry = status.path("expirationTimestamp").asText("");
    try {
      return new Credential(
          token,
          certified ? new ClientCertificate(certificate, key) : null,
          expiry.isEmpty() ? Instant.MAX : OffsetDateTime.parse(expiry).toInstant());
    } catch (DateTimeParseException e) {
      throw user.refusal("exec: status.expirationTimestamp", "it is not an RFC 3339 time");
    }
  }

  private Pem pem(JsonNode status, String field) {
    return new Pem(user, "exec: status." + field, status.path(field).asText(""));
  }

  private void check(boolean holds, String otherwise) {
    user.check(holds, "exec", exec.getCommand() + " " + otherwise);
  }
}
