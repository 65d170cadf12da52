package dev.trowel.storageclass;

import static dev.trowel.storageclass.plan.ClassOutcome.BLOCKED;
import static dev.trowel.storageclass.plan.ClassOutcome.INCOMPLETE;
import static dev.trowel.storageclass.plan.ClassOutcome.REPLACED;
import static dev.trowel.storageclass.plan.ClassOutcome.ROLLED_BACK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.storageclass.internal.Classes;
import dev.trowel.storageclass.plan.MigrationReport;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** At every instant the class or its journal exists, and the next run finishes the job. */
class NeverLostTest extends Bench {
  enum Fault {
    STOP_BEFORE,
    STOP_AFTER,
    LOSE_REQUEST,
    LOSE_ANSWER
  }

  static Stream<Arguments> faults() {
    return Stream.of(Fault.values())
        .flatMap(
            fault ->
                Stream.of(
                        "POST journal",
                        "DELETE class",
                        "POST class",
                        "PATCH class",
                        "DELETE journal")
                    .map(write -> Arguments.of(fault, write)));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aFaultAtAnyWriteIsMadeGoodByTheNextRun(Fault fault, String write) {
    create(LIVE);

    strike(fault, write, cluster -> STANDARD.apply(cluster, DESIRED));
    assertClassOrJournal();
    MigrationReport next = STANDARD.apply(cluster(request -> assertClassOrJournal()), DESIRED);

    assertThat(next.failed()).as("%s", next).isFalse();
    assertReplacedAndTidy();
    assertThat(standard().at("/metadata/managedFields").findValuesAsText("manager"))
        .contains("helm")
        .doesNotContain(Journal.MANAGER);
  }

  @ParameterizedTest
  @CsvSource({
    "STOP_BEFORE,PATCH class",
    "STOP_AFTER,PATCH class",
    "LOSE_ANSWER,PATCH class",
    "STOP_BEFORE,DELETE journal"
  })
  void aRecoveryThatIsStoppedWhileItFencesLeavesNoTrace(Fault fault, String write) {
    ObjectNode old = create(LIVE);
    strike(Fault.STOP_BEFORE, "DELETE class", cluster -> STANDARD.apply(cluster, DESIRED));
    assertThat(STANDARD.plan(cluster(), DESIRED).openJournals()).containsExactly("standard");

    strike(fault, write, STANDARD::recover);
    STANDARD.recover(cluster());

    assertThat(standard().at("/metadata/uid")).isEqualTo(old.at("/metadata/uid"));
    assertThat(standard().at("/metadata/annotations")).isEqualTo(old.at("/metadata/annotations"));
    assertThat(store.journals()).isEmpty();
  }

  @Test
  void recoveryNeedsNoInput() {
    create(LIVE);
    strike(Fault.STOP_AFTER, "DELETE class", cluster -> STANDARD.apply(cluster, DESIRED));

    assertThat(outcomes(STANDARD.recover(cluster()))).containsExactly(REPLACED);

    assertReplacedAndTidy();
  }

  @Test
  void aPausedRunCannotDeleteOnceItsJournalIsGone() {
    create(LIVE);
    AtomicInteger deletes = new AtomicInteger();

    Throwable end =
        catchThrowable(
            () ->
                STANDARD.apply(
                    cluster(
                        request -> {
                          if (deletes.get() > 0) {
                            throw new Crash();
                          }
                          if (label(request).equals("DELETE class")) {
                            STANDARD.recover(cluster());
                            deletes.incrementAndGet();
                          }
                        }),
                    DESIRED));

    assertThat(end).isInstanceOf(Crash.class);
    assertThat(store.journals()).isEmpty();
    assertThat(store.find("standard")).isPresent();
  }

  @Test
  void aWholeOtherRunBeforeAnyRequestChangesNothing() {
    AtomicInteger total = new AtomicInteger();
    create(LIVE);
    STANDARD.apply(cluster(request -> total.incrementAndGet()), DESIRED);

    for (int at = 0; at < total.get(); at++) {
      empty();
      create(LIVE);
      AtomicInteger left = new AtomicInteger(at);
      MigrationReport report =
          STANDARD.apply(
              cluster(
                  request -> {
                    assertClassOrJournal();
                    if (left.getAndDecrement() == 0) {
                      assertThat(STANDARD.apply(TargetCluster.of(seed.client()), DESIRED).failed())
                          .isFalse();
                    }
                  }),
              DESIRED);

      assertThat(report.failed()).as("before request %d: %s", at, report).isFalse();
      assertReplacedAndTidy();
    }
  }

  @Test
  void twoRunsAtOnceConverge() {
    for (int round = 0; round < 15; round++) {
      empty();
      create(LIVE);

      List<CompletableFuture<MigrationReport>> runs =
          Stream.generate(
                  () ->
                      CompletableFuture.supplyAsync(
                          () -> STANDARD.apply(TargetCluster.of(seed.client()), DESIRED),
                          task -> new Thread(task).start()))
              .limit(2)
              .toList();

      assertThat(runs.stream().map(CompletableFuture::join))
          .allSatisfy(report -> assertThat(report.failed()).as("%s", report).isFalse());
      assertReplacedAndTidy();
    }
  }

  @Test
  void aRefusedCreateBringsTheOldClassBackAndStartsNoOther() {
    ObjectNode old = create(LIVE);
    create("{metadata: {name: second}, provisioner: disk}");

    MigrationReport report =
        STANDARD.apply(
            before(
                "POST class",
                () -> {
                  throw new KubernetesClientException("a policy says no", 422, null);
                }),
            desired("{}", "metadata: {name: second}"));

    assertThat(outcomes(report)).containsExactly(ROLLED_BACK, BLOCKED);
    assertThat(Classes.creatable(standard())).isEqualTo(Classes.creatable(old));
    assertThat(store.journals()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {422, 503})
  void ifNothingCanBeCreatedTheJournalStaysAndTheOldClassIsShown(int code) {
    create(LIVE);

    MigrationReport report =
        StorageClassMigration.builder()
            .createTimeout(Duration.ofMillis(100))
            .build()
            .apply(
                cluster(
                    request -> {
                      if (label(request).equals("POST class")) {
                        throw new KubernetesClientException("no", code, null);
                      }
                    }),
                DESIRED);

    assertThat(outcomes(report)).containsExactly(INCOMPLETE);
    assertThat(report.status()).isEqualTo(MigrationReport.Status.DONE);
    assertThat(report.classes().get(0).previous()).contains("Immediate", "is-default-class");
    assertThat(outcomes(STANDARD.apply(cluster(), DESIRED))).containsExactly(REPLACED);
    assertReplacedAndTidy();
  }

  @ParameterizedTest
  @ValueSource(strings = {"POST journal", "DELETE class"})
  void aRefusalBeforeTheGapLeavesTheClassAndNoJournal(String write) {
    ObjectNode old = create(LIVE);

    assertThat(
            outcomes(
                STANDARD.apply(
                    before(
                        write,
                        () -> {
                          throw new KubernetesClientException("no", 403, null);
                        }),
                    DESIRED)))
        .containsExactly(BLOCKED);

    assertThat(standard().at("/metadata/uid")).isEqualTo(old.at("/metadata/uid"));
    assertThat(store.journals()).isEmpty();
  }

  @Test
  void anInterruptWaitsForTheCreateAndStartsNoOther() {
    create(LIVE);
    create("{metadata: {name: second}, provisioner: disk}");

    MigrationReport report =
        STANDARD.apply(
            before("DELETE class", Thread.currentThread()::interrupt),
            desired("{}", "metadata: {name: second}"));

    assertThat(Thread.interrupted()).isTrue();
    assertThat(outcomes(report)).containsExactly(REPLACED, BLOCKED);
    assertReplacedAndTidy();
  }

  @Test
  void aJournalForAnotherClassIsLeftAloneAndCreatesNothing() {
    api.create(
        Journal.KIND,
        "kube-system",
        Journal.of(yaml(LIVE), yaml(WANTED, "metadata: {name: smuggled}")));

    assertThat(outcomes(STANDARD.recover(cluster()))).containsExactly(BLOCKED);

    assertThat(writes).isEmpty();
  }

  private void strike(Fault fault, String write, Consumer<TargetCluster> run) {
    AtomicBoolean struck = new AtomicBoolean();
    Throwable end =
        catchThrowable(
            () ->
                run.accept(
                    cluster(
                        request -> {
                          assertClassOrJournal();
                          if (label(request).equals(write) && struck.compareAndSet(false, true)) {
                            if (fault == Fault.STOP_AFTER || fault == Fault.LOSE_ANSWER) {
                              deliver(request);
                            }
                            if (fault == Fault.STOP_BEFORE || fault == Fault.STOP_AFTER) {
                              throw new Crash();
                            }
                            throw noAnswer();
                          }
                        })));
    assertThat(struck).isTrue();
    assertThat(end instanceof Crash ? null : end).isNull();
  }

  private void assertClassOrJournal() {
    assertThat(store.find("standard").isPresent() || store.journal("standard").isPresent())
        .as("the class or its journal exists, after %s", writes)
        .isTrue();
  }
}
