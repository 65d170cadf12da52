package dev.trowel.core.internal.ownership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.trowel.core.internal.runtime.Passes;
import dev.trowel.core.ownership.TxtResolver;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.reconcile.Tasks;
import dev.trowel.core.resource.ObjectKey;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class OwnersTest {
  private static final ObjectKey SHOOT = new ObjectKey("garden-p", "a");
  private static final Duration LONG = Duration.ofHours(1);
  private static final Duration SHORT = Duration.ofMillis(20);

  private final Tasks tasks = new Tasks();
  private final List<ObjectKey> recordReads = new CopyOnWriteArrayList<>();
  private final List<String> lookups = new CopyOnWriteArrayList<>();
  private final Map<String, List<String>> dns =
      new ConcurrentHashMap<>(Map.of("one", List.of("us", "them"), "two", List.of("us")));

  @AfterEach
  void endTasks() {
    tasks.close();
  }

  @Test
  void theRecordIsReadOnceAndAResultIsReused() throws Exception {
    Owners owners = owners(LONG, LONG);

    owners.permit("one", SHOOT, Passes.fresh()).close();
    dns.put("one", List.of("them"));
    owners.permit("one", SHOOT, Passes.fresh()).close();

    assertThat(recordReads).containsExactly(new ObjectKey("one", "a-owner"));
    assertThat(lookups).containsExactly("one");
  }

  @Test
  void onlyTheFirstRecordCountsAndABadResultIsReusedToo() {
    Owners owners = owners(LONG, LONG);
    dns.put("one", List.of("them", "us"));

    for (int i = 0; i < 2; i++) {
      assertThatThrownBy(() -> owners.permit("one", SHOOT, Passes.fresh()))
          .hasMessage("this seed is not the owner of shoot garden-p/a");
    }
    assertThat(lookups).hasSize(1);
  }

  @Test
  void aMissingRecordPassesAndIsNotRemembered() throws Exception {
    Owners owners = owners(LONG, LONG);

    owners.permit("none", SHOOT, Passes.fresh()).close();
    owners.permit("none", SHOOT, Passes.fresh()).close();

    assertThat(recordReads).hasSize(2);
    assertThat(lookups).isEmpty();
  }

  @Test
  void aFailedLookupCancelsAllPassesOfItsNamespaceAndNoOther() throws Exception {
    Owners owners = owners(SHORT, LONG);
    List<Pass> passes = Stream.generate(Passes::fresh).limit(4).toList();
    owners.permit("one", SHOOT, passes.get(0));
    owners.permit("one", SHOOT, passes.get(1));
    owners.permit("one", SHOOT, passes.get(2)).close();
    owners.permit("two", SHOOT, passes.get(3));

    dns.remove("one");

    await()
        .untilAsserted(
            () ->
                assertThat(passes)
                    .extracting(Pass::isCancelled)
                    .containsExactly(true, true, false, false));
    assertThatThrownBy(passes.get(0)::checkCancelled)
        .hasMessage("could not resolve owner domain name one: no such name");
  }

  @Test
  void anIdleWatchdogStopsPollingAndIsDiscarded() throws Exception {
    Owners polling = owners(SHORT, LONG);
    polling.permit("one", SHOOT, Passes.fresh()).close();
    polling.permit("two", SHOOT, Passes.fresh());
    await().until(() -> Collections.frequency(lookups, "two") > 3);
    lookups.clear();
    await().until(() -> Collections.frequency(lookups, "two") > 3);
    assertThat(lookups).doesNotContain("one");

    Owners forgetful = owners(LONG, SHORT);
    recordReads.clear();
    await()
        .until(
            () -> {
              forgetful.permit("one", SHOOT, Passes.fresh()).close();
              return recordReads.size() > 1;
            });
  }

  @Test
  void aLookupThatHangsFailsAtItsLimit() {
    TxtResolver hanging =
        domain ->
            new CompletableFuture<List<String>>()
                .completeOnTimeout(List.of("us"), 1, TimeUnit.MINUTES)
                .join();
    Owners owners =
        new Owners(
            key -> Optional.of(new Owners.Claim("d", "us")),
            new OwnerCheckSettings(hanging, LONG, SHORT, LONG),
            tasks);

    assertThatThrownBy(() -> owners.permit("one", SHOOT, Passes.fresh()))
        .hasMessage("could not resolve owner domain name d: no answer within 20ms");
  }

  /** Each namespace but "none" has a record that names the namespace as its domain. */
  private Owners owners(Duration interval, Duration idleLimit) {
    TxtResolver resolver =
        domain -> {
          lookups.add(domain);
          return Optional.ofNullable(dns.get(domain))
              .orElseThrow(() -> new IOException("no such name"));
        };
    return new Owners(
        key -> {
          recordReads.add(key);
          return Optional.of(new Owners.Claim(key.namespace(), "us"))
              .filter(claim -> !claim.domain().equals("none"));
        },
        new OwnerCheckSettings(resolver, interval, LONG, idleLimit),
        tasks);
  }
}
