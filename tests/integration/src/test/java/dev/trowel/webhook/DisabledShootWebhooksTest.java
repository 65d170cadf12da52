package dev.trowel.webhook;

import static dev.trowel.webhook.Deployed.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.model.OperationType;
import dev.trowel.kinds.Extension;
import dev.trowel.kinds.ExtensionController;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Shoots call exactly the webhooks that are served. */
@WithSeed
class DisabledShootWebhooksTest {
  private TestSeed seed;
  private Deployed it;
  private ShootWebhooks handle;
  private WebhookSettings settings;

  @BeforeEach
  void deploy(TestSeed given) {
    seed = given;
    it = new Deployed(seed);
    handle = it.inShoots();
    settings = it.settings.withUrl("127.0.0.1:1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"shoot", "*"})
  @Tag("slow")
  void theServerTakesThemOutOfTheShootsWithoutAReconcile(String disabled) {
    register();

    seed.start(
        WebhookServer.of(settings.withDisabled(List.of(disabled)), handle, it.validator("seed")));

    await().until(() -> seed.resourceManager().objectsInShoot().isEmpty());
  }

  @Test
  @Tag("slow")
  void aReconcileTakesThemOutOfAShootThatTheServerHasMissed() {
    Extension extension = register();
    seed.faults()
        .inject(
            Fault.FORBIDDEN,
            request ->
                request.path().startsWith("/api/v1/namespaces?")
                    && request.path().contains("provider"));

    seed.start(WebhookServer.of(settings.withDisabled(List.of("*")), handle), controller());
    seed.requestOperation(extension, "reconcile");
    seed.awaitSucceeded(extension, OperationType.RECONCILE);

    await().until(() -> seed.resourceManager().objectsInShoot().isEmpty());
  }

  @Test
  void aWebhookThatNoShootWouldCallIsRefused() {
    Webhook unwrapped = it.mutator("shoot").withTarget(Webhook.Target.SHOOT);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> WebhookServer.of(settings, unwrapped))
        .withMessage("no shoot would call the webhook shoot; wrap it in ShootWebhooks");
  }

  private Extension register() {
    var unused = seed.resourceManager();
    seed.start(WebhookServer.of(settings, handle), controller());
    Extension extension =
        seed.awaitSucceeded(
            seed.create(Extension.class, "type: " + seed.shootName()), OperationType.CREATE);
    assertThat(seed.resourceManager().objectsInShoot()).hasSize(1);
    seed.stop();
    return extension;
  }

  private Controller controller() {
    Actuator<Extension> actuator =
        new Actuator<>() {
          @Override
          public void reconcile(Extension extension, Context context) throws InterruptedException {
            handle.reconcile(context);
          }

          @Override
          public void delete(Extension extension, Context context) throws InterruptedException {
            handle.delete(context);
          }
        };
    return ExtensionController.builder(seed.shootName(), actuator).build();
  }
}
