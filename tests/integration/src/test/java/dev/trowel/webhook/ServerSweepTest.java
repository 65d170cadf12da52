package dev.trowel.webhook;

import static dev.trowel.webhook.Registration.Phase.MUTATING;
import static dev.trowel.webhook.Registration.Phase.VALIDATING;

import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.admission.WebhookSettings.Mode;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.testkit.FaultRun;
import dev.trowel.testkit.FaultSweep;
import dev.trowel.testkit.WithSeed;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@WithSeed
@Tag("slow")
class ServerSweepTest {
  @Test
  void aFirstStartRegistersAndRemovesWhatIsLeftOver() {
    FaultSweep.of(
            "webhook registration",
            run -> {
              Deployed it = new Deployed(run.seed());
              // Its certificates are in memory, so the story's server finds none.
              WebhookSettings earlier =
                  it.settings.withNamespace("").withOwnerNamespace(run.seed().namespace());
              run.start(() -> WebhookServer.of(earlier, it.validator("gone")));
              run.waitUntil(
                  "the predecessor has registered", () -> it.configuration(VALIDATING).isPresent());
              run.stop();
              run.always(
                  "the seed trusts each server certificate, if it calls",
                  () -> it.published().isEmpty() || trustsAll(it));
              run.arm();
              run.start(
                  () -> WebhookServer.of(behindService(it), it.mutator("b"), it.mutator("a")));
              run.waitUntil(
                  "the old configuration is gone", () -> it.configuration(VALIDATING).isEmpty());
              run.disarm();
              return end(it);
            })
        .run();
  }

  @Test
  void aRotationNeverBreaksTrust() {
    FaultSweep.of(
            "webhook certificates",
            run -> {
              Deployed it = new Deployed(run.seed());
              run.start(() -> WebhookServer.of(behindService(it), it.mutator("a")));
              run.waitUntil("it has registered", () -> it.configuration(MUTATING).isPresent());
              run.stop();
              X509Certificate old = it.published().get(0);
              it.advance(Deployed.UNTIL_RENEWAL);
              run.always("the seed trusts each server certificate", () -> trustsAll(it));
              labelAsAnotherWriter(run, it);
              run.arm();
              run.start(
                  () ->
                      WebhookServer.of(
                          behindService(it).withInterval(Duration.ofMillis(50)), it.mutator("a")));
              run.waitUntil("both CAs are published", () -> it.published().size() == 2);
              it.advance(Deployed.UNTIL_RETIREMENT);
              run.waitUntil(
                  "the old CA is gone",
                  () -> !it.published().contains(old) && it.secrets().size() == 3);
              return end(it);
            })
        .run();
  }

  private static WebhookSettings behindService(Deployed it) {
    return it.settings.withMode(Mode.SERVICE).withServicePort(443);
  }

  private static void labelAsAnotherWriter(FaultRun run, Deployed it) {
    run.otherWriter(
        () ->
            it.api
                .writer(it.configuration(MUTATING).orElseThrow())
                .editJson(json -> json.withObject("/metadata/labels").put("foreign", "true")),
        () -> it.configuration(MUTATING).orElseThrow().labels().containsKey("foreign"));
  }

  /** Reads the certificates between two looks at the bundle, which may change meanwhile. */
  private static boolean trustsAll(Deployed it) {
    List<X509Certificate> trusted = it.published();
    List<X509Certificate> servers = it.serverCertificates();
    return !it.published().equals(trusted)
        || (!servers.isEmpty()
            && servers.stream()
                .allMatch(server -> trusted.stream().anyMatch(ca -> Deployed.signs(ca, server))));
  }

  private static Object end(Deployed it) {
    AnyObject configuration = it.configuration(MUTATING).orElseThrow();
    return List.of(
        configuration.json().findValuesAsText("path"),
        configuration.getMetadata().getOwnerReferences().size(),
        it.published().size(),
        it.secrets().size(),
        trustsAll(it));
  }
}
