package dev.trowel.testkit;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.core.SecretData;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.flow.Flow;
import dev.trowel.core.flow.Task;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ConditionStatus;
import dev.trowel.core.model.ResultField;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import org.junit.jupiter.api.Test;

class FakeContextTest {
  record Settings(String cidr) {}

  @Group("acme.example.com")
  @Version("v1")
  record State(String network, int calls) {}

  private final FakeContext<Widget> fake =
      FakeContext.of(Widget.class, "providerConfig: {cidr: 10.0.0.0/16}");

  @Test
  void anActuatorReadsWhatTheTestGaveIt() throws Exception {
    fake.withCluster("spec: {shoot: {spec: {hibernation: {enabled: true}}}}")
        .withCredentials(Map.of("key", "first"))
        .withSecret("ref-dns", Map.of("key", "second"))
        .withState(new State("net-1", 1))
        .patch("metadata: {labels: {team: a}}");

    fake.run(
        (widget, context) -> {
          assertThat(widget.labels()).containsEntry("team", "a");
          assertThat(context.providerConfig(Settings.class).cidr()).isEqualTo("10.0.0.0/16");
          assertThat(context.cluster().isHibernationEnabled()).isTrue();
          assertThat(context.cluster().name()).isEqualTo(widget.namespace());
          assertThat(context.secret().text("key")).isEqualTo("first");
          assertThat(context.secret("ref-dns").text("key")).isEqualTo("second");
          context.saveState(new State(context.state(State.class).orElseThrow().network(), 2));
        });

    assertThat(fake.state(State.class)).contains(new State("net-1", 2));
  }

  @Test
  void whatWasNotGivenIsMissing() {
    assertThat(fake.findCluster()).isEmpty();
    assertThatThrownBy(fake::cluster).isInstanceOf(ExtensionException.class);
    assertThatThrownBy(fake::secret)
        .hasMessage("Secret shoot--test--unit/cloudprovider does not exist");
    assertThatThrownBy(fake::seed).hasMessageContaining("withSeedClient");
    assertThatThrownBy(fake::shoot).hasMessageContaining("withShootClient");
  }

  @Test
  void whatIsStoredGoesThroughJsonAndOutlivesAFailure() {
    ResultField<String> address = ResultField.of(Widget.class, "address");
    ResultField<String> handled = ResultField.handled(Widget.class, "script");
    IOException failure = new IOException("no quota");

    assertThatThrownBy(
            () ->
                fake.run(
                    (widget, context) -> {
                      context.saveState(new State("net-1", 1));
                      context.setProviderStatus(Map.of("cidr", "10.1.0.0/16"));
                      context.set(address, "10.1.0.1");
                      context.set(handled, "true");
                      throw failure;
                    }))
        .isSameAs(failure);

    Widget after = fake.resource();
    assertThat(after.field(String.class, "status", "state", "kind")).contains("State");
    assertThat(after.providerStatus(Settings.class)).contains(new Settings("10.1.0.0/16"));
    assertThat(after.status().path("address").asText()).isEqualTo("10.1.0.1");
    assertThat(after.status().has("script")).isFalse();
    assertThat(fake.result(handled)).contains("true");
    assertThatThrownBy(() -> fake.saveState("text")).hasMessageContaining("JSON object");
  }

  @Test
  void reportsAreNotedWithoutTheSecretsThatWereRead() {
    String key = fake.withCredentials(Map.of("key", "hunter22")).secret().text("key");

    fake.event("Created", "with " + key);
    fake.warning("Refused", key);
    fake.setCondition(Condition.of("Ready", ConditionStatus.TRUE, "Up", "fine"));
    fake.setCondition(Condition.of("Ready", ConditionStatus.FALSE, "Down", key));

    assertThat(fake.events())
        .containsExactly("Normal Created: with [redacted]", "Warning Refused: [redacted]");
    assertThat(fake.resource().conditions()).map(Condition::message).containsExactly("[redacted]");
  }

  @Test
  void aFlowRunsItsStepsSideBySide() throws Exception {
    CyclicBarrier both = new CyclicBarrier(2);
    Task meet = step -> both.await(30, SECONDS);
    Flow flow =
        Flow.named("Network").add("a", meet).add("b", meet).add("c", step -> {}, "a", "b").build();

    fake.run((widget, context) -> flow.run(context));

    assertThat(fake.progressReports()).endsWith("66% c", "100% Network finished");
  }

  @Test
  void aCancellationInterruptsTheCallAndItsFlowAndNothingLater() throws Exception {
    CountDownLatch told = new CountDownLatch(1);
    fake.onCancel(told::countDown);
    Task endless =
        step -> {
          fake.cancel();
          new CountDownLatch(1).await();
        };

    assertThatThrownBy(
            () ->
                fake.run(
                    (widget, context) -> Flow.named("f").add("a", endless).build().run(context)))
        .isInstanceOf(CancellationException.class)
        .hasCauseInstanceOf(InterruptedException.class);
    assertThatThrownBy(() -> fake.run((widget, context) -> {}))
        .isInstanceOf(CancellationException.class);

    assertThat(Thread.interrupted()).isFalse();
    assertThat(told.await(30, SECONDS)).isTrue();
  }

  @Test
  void aSecretCanHaveLabelsAndAnnotations() {
    fake.withSecret("cloudprovider", Map.of("token", "t-1"), Map.of("a", "b"), Map.of("c", "d"));

    SecretData secret = fake.readSecret(fake.secret().key()).orElseThrow();
    assertThat(secret.text("token")).isEqualTo("t-1");
    assertThat(secret.labels()).isEqualTo(Map.of("a", "b"));
    assertThat(secret.annotations()).isEqualTo(Map.of("c", "d"));
  }

  @Test
  void theGardenletIsACurrentOneUnlessTheTestSaysOtherwise() {
    assertThat(fake.gardenerVersion()).contains(TestSeed.GARDENER_VERSION);
    assertThat(fake.garden()).isEmpty();
    assertThat(fake.withGardenerVersion("").gardenerVersion()).isEmpty();
  }
}
