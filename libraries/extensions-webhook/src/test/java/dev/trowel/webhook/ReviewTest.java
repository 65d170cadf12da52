package dev.trowel.webhook;

import static dev.trowel.webhook.ReviewJson.creating;
import static dev.trowel.webhook.ReviewJson.json;
import static dev.trowel.webhook.ReviewJson.mutated;
import static dev.trowel.webhook.ReviewJson.patchOf;
import static dev.trowel.webhook.ReviewJson.response;
import static dev.trowel.webhook.ReviewJson.responseIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.FieldError;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class ReviewTest {
  private static final JsonNode SECRET =
      json(
          "{'apiVersion':'v1','kind':'Secret','metadata':{'name':'s','namespace':'n'},'data':{'k':'hunter22'}}");
  private static final JsonNode SHOOT =
      json(
          "{'apiVersion':'core.gardener.cloud/v1beta1','kind':'Shoot','metadata':{'name':'s'},'spec':{'region':'r','n':5,'list':[{'a':1},{'a':2}]}}");
  private static final Webhook TYPING = mutating((secret, old) -> secret.setType("t"));

  @Test
  void answersInTheRequestsVersionWithItsUidAndOnlyTheChange() {
    ObjectNode review = creating(SECRET).put("apiVersion", "admission.k8s.io/v1beta1");

    JsonNode answer = json(TYPING.answer(review.toString(), new ReviewJson.Stranger()));

    assertThat(answer.path("apiVersion").asText()).isEqualTo("admission.k8s.io/v1beta1");
    assertThat(answer.at("/response/uid").asText()).isEqualTo("u-1");
    assertThat(answer.at("/response/patchType").asText()).isEqualTo("JSONPatch");
    assertThat(patchOf(TYPING, SECRET))
        .isEqualTo(json("[{'op':'add','path':'/type','value':'t'}]"));
  }

  @Test
  void noChangeAFailedPredicateAndAValidatorsChangeGiveNoPatch() {
    Webhook meddling =
        Webhooks.validating(
            "v",
            Secret.class,
            (secret, old) -> {
              secret.setType("t");
              return List.of();
            });
    Webhook picky = TYPING.withPredicate(object -> false).withPredicate(object -> true);

    assertThat(List.of(mutating((secret, old) -> {}), picky, meddling))
        .extracting(webhook -> response(webhook, creating(SECRET)))
        .containsOnly(json("{'uid':'u-1','allowed':true,'status':{'code':200}}"));
  }

  @Test
  void whatIsNoReviewIsRefusedWithoutBeingQuoted() {
    Map.of(
            "",
            "the request body is empty",
            "{'a': hunter22}",
            "the request body is not valid JSON",
            "{} hunter22",
            "the request body is not valid JSON",
            "['hunter22']",
            "the AdmissionReview has no request",
            "{'apiVersion':'hunter22'}",
            "the request body is not an AdmissionReview of admission.k8s.io/v1 or v1beta1",
            "[".repeat(100_000),
            "the request body exceeds the limit of 200 levels of nesting, or holds an oversized"
                + " value")
        .forEach(
            (body, cause) ->
                assertThat(
                        refusal(
                            responseIn(
                                TYPING.answer(body.replace('\'', '"'), new ReviewJson.Stranger()))))
                    .isEqualTo("400 " + cause));
  }

  @Test
  void anUnknownKindAndObjectsThatDoNotDecodeAreRefused() {
    JsonNode broken = json("{'apiVersion':'v1','kind':'Secret','data':{'hunter22':['hunter22']}}");
    ObjectNode update = creating(SECRET);
    update.withObject("/request").set("oldObject", broken);
    ObjectNode empty = creating(SECRET);
    empty.withObject("/request").putNull("object");

    assertThat(List.of(creating(SHOOT), creating(broken), update, empty))
        .extracting(review -> refusal(response(TYPING, review)))
        .containsExactly(
            "400 unexpected request kind core.gardener.cloud/v1beta1, Kind=Shoot",
            "400 could not decode request object as Secret: data holds a value of the wrong type or"
                + " range",
            "400 could not decode old object as Secret: data holds a value of the wrong type or"
                + " range",
            "400 could not decode request object as Secret: it must be an object");
  }

  @Test
  void errorsAreForbiddenWithTheirTextAlone() {
    FieldError zone = FieldError.required("spec.zone", "");
    FieldError region = FieldError.forbidden("spec.region", "closed");

    assertThat(
            response(
                    Webhooks.validating("v", Shoot.class, (shoot, old) -> List.of(zone)),
                    creating(SHOOT))
                .path("status"))
        .isEqualTo(json("{'code':403,'reason':'Forbidden','message':'spec.zone: Required value'}"));
    assertThat(
            refusal(
                response(
                    Webhooks.validating("v", Shoot.class, (shoot, old) -> List.of(zone, region)),
                    creating(SHOOT))))
        .isEqualTo("403 [spec.zone: Required value, spec.region: Forbidden: closed]");
    assertThat(
            refusalOf(
                (secret, old) -> {
                  throw new ExtensionException("no role", new IOException("gone"));
                }))
        .isEqualTo("403 no role: gone");
    assertThat(refusalOf((secret, old) -> new ObjectMapper().readTree(secret.getData().get("k"))))
        .isEqualTo("403 a part of the object could not be decoded");
  }

  @Test
  void aCrashIsNamedByItsTypeAndPlaceSinceItsMessageMayQuoteTheRequest() {
    Logger logger = (Logger) LoggerFactory.getLogger(Refusal.class);
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    logger.addAppender(log);
    try {
      assertThat(
              refusalOf(
                  (secret, old) ->
                      secret.setType("" + Integer.parseInt(secret.getData().get("k")))))
          .matches("500 panic: java.lang.NumberFormatException at .*ReviewTest.* \\[recovered]")
          .doesNotContain("hunter22");
    } finally {
      logger.detachAppender(log);
    }
    assertThat(log.list)
        .extracting(
            event ->
                event.getFormattedMessage()
                    + ThrowableProxyUtil.asString(event.getThrowableProxy()))
        .anyMatch(line -> line.contains("NumberFormatException"))
        .noneMatch(line -> line.contains("hunter22"));
  }

  @Test
  void theContextTellsOfTheRequestAndReadsTheClusterOnce() {
    List<Object> seen = new ArrayList<>();
    Cluster cluster = ResourceKind.of(Cluster.class).read(json("{'metadata':{'name':'n'}}"));
    ObjectNode review = creating(SECRET);
    review
        .withObject("/request")
        .put("operation", "UPDATE")
        .put("dryRun", true)
        .put("subResource", "status")
        .set("oldObject", SECRET);

    String unused =
        Webhooks.mutating(
                "m",
                Secret.class,
                (secret, old, context) ->
                    seen.addAll(
                        List.of(
                            old.getMetadata().getName(),
                            context.operation(),
                            context.dryRun(),
                            context.subresource(),
                            context.cluster(),
                            context.cluster())))
            .answer(
                review.toString(),
                new ReviewJson.Stranger() {
                  @Override
                  public Optional<Cluster> cluster(String namespace) {
                    seen.add("read " + namespace);
                    return Optional.of(cluster);
                  }
                });

    assertThat(seen)
        .containsExactly(
            "read n", "s", RequestContext.Operation.UPDATE, true, "status", cluster, cluster);
  }

  @Test
  void aMissingClusterIsForbiddenAndAnUnknownShootIsAServerError() {
    Webhook asking =
        Webhooks.mutating(
            "m", Secret.class, (secret, old, context) -> secret.setType(context.cluster().name()));

    assertThat(refusal(response(asking, creating(SECRET))))
        .isEqualTo("403 could not get cluster for namespace 'n': not found");
    assertThat(refusal(response(asking.withTarget(Webhook.Target.SHOOT), creating(SECRET))))
        .isEqualTo("500 could not add additional values to context: no such Pod");
  }

  @Test
  void aDraftChangesAnImmutableModel() {
    Webhook webhook =
        TYPING.withEditor(
            Shoot.class,
            (draft, old, context) -> {
              draft.set(true, "spec", "hibernation", "enabled").set(3, "spec", "list", "1", "a");
              draft.remove("spec", "list", "0").remove("spec", "absent", "too");
              draft.edit(ObjectMeta.class, meta -> meta.getLabels().put("a/b", "c"), "metadata");
              draft.edit(ObjectMeta.class, meta -> {}, "untouched");
              draft.set(draft.object().labels().get("a/b"), "spec", "region");
            });

    assertThat(mutated(webhook, SHOOT))
        .isEqualTo(
            json(
                "{'apiVersion':'core.gardener.cloud/v1beta1','kind':'Shoot','metadata':{'name':'s','labels':{'a/b':'c'}},'spec':{'region':'c','n':5,'list':[{'a':3}],'hibernation':{'enabled':true}}}"));
    assertThat(patchOf(webhook, SECRET)).hasSize(1);
    assertThat(
            patchOf(
                Webhooks.editing(
                    "e",
                    ResourceKind.untyped(Shoot.class),
                    (draft, old, context) -> draft.json().withObject("/spec").put("n", 5L)),
                SHOOT))
        .isEmpty();
  }

  @Test
  void defaultsFollowTheNameAndTheTargetUntilTheyAreSet() {
    Webhook shoot =
        TYPING
            .withMutator(ConfigMap.class, (map, old) -> {})
            .withName("other")
            .withTarget(Webhook.Target.SHOOT);

    assertThat(List.of(TYPING.path(), shoot.path(), shoot.withPath("a/b").path()))
        .containsExactly("/m", "/other", "/a/b");
    assertThat(TYPING.failurePolicy()).isEqualTo(Webhook.FailurePolicy.FAIL);
    assertThat(shoot.failurePolicy()).isEqualTo(Webhook.FailurePolicy.IGNORE);
    assertThat(shoot.kinds())
        .extracting(kind -> kind.plural())
        .containsExactly("secrets", "configmaps");
    assertThat(
            shoot
                .withNamespacesOfExtension("x", Set.of(ExtensionClass.SHOOT, ExtensionClass.GARDEN))
                .namespaceSelectors())
        .extracting(selector -> selector.getMatchExpressions().get(0).getKey())
        .containsExactly("extensions.gardener.cloud/x", "kubernetes.io/metadata.name");
  }

  @Test
  void aFaultyDefinitionFailsAtOnce() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TYPING.withValidator(Secret.class, (secret, old) -> List.of()))
        .withMessage("webhook m cannot both mutate and validate");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TYPING.withMutator(Shoot.class, (shoot, old) -> {}))
        .withMessageContaining("Shoot is immutable");
    assertThatIllegalArgumentException().isThrownBy(() -> TYPING.withName("No name"));
    assertThatIllegalArgumentException().isThrownBy(() -> TYPING.withPath("/a?b"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TYPING.withTimeout(Duration.ofSeconds(31)));
  }

  private static Webhook mutating(Mutator<Secret> mutator) {
    return Webhooks.mutating("m", Secret.class, mutator);
  }

  private static String refusalOf(Mutator<Secret> mutator) {
    return refusal(response(mutating(mutator), creating(SECRET)));
  }

  private static String refusal(JsonNode response) {
    assertThat(response.get("allowed").booleanValue()).isFalse();
    return response.at("/status/code").asInt() + " " + response.at("/status/message").asText();
  }
}
