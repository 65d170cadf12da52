package dev.trowel.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.BasicConfigurator;
import ch.qos.logback.classic.LoggerContext;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.trowel.core.json.Json;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;

/**
 * Makes each test class of this module independent of the classes that ran before it in the same
 * JVM. JUnit finds it through {@code META-INF/services}.
 *
 * <p>After a class, every object that it left on the shared API server is removed. That happens in
 * etcd, because no controller manager runs here that could empty a namespace. CRDs stay, since they
 * are slow to install. A test that needs a CRD to be absent must use a kind or a server of its own.
 */
public final class CleanSlate implements BeforeAllCallback, AfterAllCallback {
  /** The most operations that etcd accepts in one transaction. */
  private static final int BATCH = 128;

  /** The CRDs, and what the server itself may write after it has become ready. */
  private static final Pattern STAYS =
      Pattern.compile(
          "/registry/(apiextensions.k8s.io/|apiregistration.k8s.io/|masterleases/|peerserverleases/"
              + "|ranges/|flowschemas/|prioritylevelconfigurations/|leases/kube-system/apiserver-"
              + "|namespaces/(default|kube-system|kube-public|kube-node-lease)$"
              + "|servicecidrs/kubernetes$|ipaddresses/10.0.0.1$|services/specs/default/kubernetes$"
              + "|configmaps/kube-system/(extension|kube)-apiserver-).*");

  /** The revision of etcd before the first class that used the server, or 0 until then. */
  private static long pristine;

  @Override
  public void beforeAll(ExtensionContext context) {
    // These defaults are global, and some classes change them.
    Awaitility.reset();
    Awaitility.setDefaultTimeout(Duration.ofSeconds(30));
    // A command that ran in this JVM has raised the log level, which would hide leaked secrets.
    LoggerContext logging = (LoggerContext) LoggerFactory.getILoggerFactory();
    logging.reset();
    BasicConfigurator defaults = new BasicConfigurator();
    defaults.setContext(logging);
    defaults.configure(logging);
    if (pristine == 0 && usesTheServer(context)) {
      pristine = etcd("range", keysOfTheServer().put("limit", 1)).at("/header/revision").asLong();
    }
  }

  @Override
  public void afterAll(ExtensionContext context) {
    if (pristine == 0 || !context.getEnclosingTestClasses().isEmpty()) {
      return;
    }
    List<String> leftovers =
        etcd("range", keysOfTheServer().put("min_create_revision", pristine + 1))
            .path("kvs")
            .valueStream()
            .map(entry -> entry.path("key").asText())
            .filter(key -> !STAYS.matcher(decoded(key)).matches())
            .toList();
    for (List<String> keys : Lists.partition(leftovers, BATCH)) {
      ObjectNode transaction = Json.object();
      ArrayNode operations = transaction.putArray("success");
      keys.forEach(key -> operations.addObject().putObject("request_delete_range").put("key", key));
      etcd("txn", transaction);
    }
  }

  private static boolean usesTheServer(ExtensionContext context) {
    Class<?> tests = context.getRequiredTestClass();
    boolean asksForIt =
        tests.isAnnotationPresent(WithSeed.class)
            || List.of(tests.getDeclaredMethods()).stream()
                .anyMatch(method -> method.isAnnotationPresent(WithSeed.class));
    return asksForIt && LocalApiServer.whyUnavailable().isEmpty();
  }

  /** The character 0 follows the slash. */
  private static ObjectNode keysOfTheServer() {
    return Json.object()
        .put("key", "/registry/".getBytes(UTF_8))
        .put("range_end", "/registry0".getBytes(UTF_8))
        .put("keys_only", true);
  }

  private static String decoded(String key) {
    return new String(Base64.getDecoder().decode(key), UTF_8);
  }

  private static JsonNode etcd(String operation, ObjectNode request) {
    return Json.read(
        LocalApiServer.shared()
            .etcd()
            .send("POST", "/v3/kv/" + operation, "application/json", Json.text(request)),
        JsonNode.class);
  }
}
