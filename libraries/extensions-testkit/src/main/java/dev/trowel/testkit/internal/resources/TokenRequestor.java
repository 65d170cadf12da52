package dev.trowel.testkit.internal.resources;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.SecretData;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.internal.StandInKinds;
import dev.trowel.testkit.internal.Yaml;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives access Secrets the tokens of ServiceAccounts in the shoot. */
public record TokenRequestor(ApiClient seed, Target shoot) {
  private static final String ACCOUNT = "serviceaccount." + Marks.PREFIX;
  private static final String TARGET = "token-requestor." + Marks.PREFIX + "target-secret-";
  private static final String RENEWAL = ACCOUNT + "token-renew-timestamp";

  /** Issues a token if one is due, and returns when the next is. */
  @CanIgnoreReturnValue
  public Instant serve(AnyObject secret) {
    Map<String, String> annotations = secret.annotations();
    Optional<ObjectKey> target = keyIn(secret, TARGET);
    target.ifPresent(shoot::requireServed);
    keyIn(secret, ACCOUNT).ifPresent(shoot::requireServed);
    Optional<AnyObject> holder =
        target.isPresent() ? shoot.api().get(Kinds.SECRETS, target.get()) : Optional.of(secret);
    Instant due =
        annotations.containsKey(RENEWAL) ? Instant.parse(annotations.get(RENEWAL)) : Instant.MIN;
    if (due.isAfter(Instant.now()) && holder.flatMap(TokenRequestor::tokenIn).isPresent()) {
      return due;
    }
    Duration life =
        Durations.parse(annotations.getOrDefault(ACCOUNT + "token-expiration-duration", "12h"));
    String token = issue(secret, life);
    Instant next =
        Instant.now()
            .plus(Comparators.min(life, Duration.ofHours(24)).multipliedBy(4).dividedBy(5))
            .truncatedTo(ChronoUnit.SECONDS);
    target.ifPresent(
        key -> shoot.api().createOrPatch(Kinds.SECRETS, key, json -> store(token, json)));
    seed.writer(secret)
        .editJson(
            json -> {
              json.withObject("/metadata/annotations").put(RENEWAL, next.toString());
              if (target.isPresent()) {
                json.withObjectProperty("data").remove(List.of("token", "kubeconfig"));
              } else {
                store(token, json);
              }
            });
    return next;
  }

  public static Optional<String> tokenIn(AnyObject secret) {
    SecretData data = SecretData.of(secret);
    String token =
        data.keys().contains("kubeconfig")
            ? currentUser(Yaml.object(data.text("kubeconfig"))).path("token").asText()
            : data.keys().contains("token") ? data.text("token") : "";
    return Optional.of(token).filter(it -> !it.isEmpty());
  }

  private String issue(AnyObject secret, Duration life) {
    ObjectKey account =
        keyIn(secret, ACCOUNT)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "%s needs the annotations %sname and %2$snamespace"
                            .formatted(secret, ACCOUNT)));
    ObjectNode labels = Yaml.object(secret.annotations().getOrDefault(ACCOUNT + "labels", ""));
    shoot
        .api()
        .createOrPatch(
            StandInKinds.SERVICE_ACCOUNTS,
            account,
            json ->
                json.put("automountServiceAccountToken", false)
                    .withObject("/metadata/labels")
                    .setAll(labels));
    return tokenOf(shoot.api(), account, life, "gardener");
  }

  /** Without audiences, the token is for those of the server. */
  public static String tokenOf(
      ApiClient cluster, ObjectKey account, Duration life, String... audiences) {
    ObjectNode request = Json.object();
    request
        .putObject("spec")
        .put("expirationSeconds", life.toSeconds())
        .set("audiences", Json.tree(audiences));
    String path = StandInKinds.SERVICE_ACCOUNTS.path(account) + "/token";
    return Json.read(
            cluster.send("POST", path, "application/json", Json.text(request)), JsonNode.class)
        .at("/status/token")
        .asText();
  }

  private void store(String token, ObjectNode secret) {
    ObjectNode data = secret.withObjectProperty("data");
    if (data.has("kubeconfig")) {
      ObjectNode kubeconfig =
          Yaml.object(
              new String(Base64.getDecoder().decode(data.path("kubeconfig").asText()), UTF_8));
      currentUser(kubeconfig).put("token", token);
      String yaml = seed.fabric8().getKubernetesSerialization().asYaml(kubeconfig);
      data.put("kubeconfig", yaml.getBytes(UTF_8));
    } else {
      data.put("token", token.getBytes(UTF_8));
    }
  }

  private static ObjectNode currentUser(JsonNode kubeconfig) {
    JsonNode context = named(kubeconfig, "contexts", kubeconfig.path("current-context"));
    return named(kubeconfig, "users", context.at("/context/user")).withObjectProperty("user");
  }

  private static JsonNode named(JsonNode kubeconfig, String list, JsonNode name) {
    return kubeconfig
        .path(list)
        .valueStream()
        .filter(entry -> entry.path("name").equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException("the kubeconfig's %s lack %s".formatted(list, name)));
  }

  private static Optional<ObjectKey> keyIn(AnyObject secret, String prefix) {
    String name = secret.annotations().getOrDefault(prefix + "name", "");
    String namespace = secret.annotations().getOrDefault(prefix + "namespace", "");
    return name.isEmpty() || namespace.isEmpty()
        ? Optional.empty()
        : Optional.of(new ObjectKey(namespace, name));
  }
}
