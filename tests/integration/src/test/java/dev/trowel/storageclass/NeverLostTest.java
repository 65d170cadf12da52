package dev.trowel.storageclass;

import static dev.trowel.storageclass.plan.ClassOutcome.BLOCKED;
import static dev.trowel.storageclass.plan.ClassOutcome.INCOMPLETE;
import static dev.trowel.storageclass.plan.ClassOutcome.REPLACED;
import static dev.trowel.storageclass.plan.ClassOutcome.ROLLED_BACK;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.storageclass.internal.Classes;
import dev.trowel.storageclass.plan.MigrationReport;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.FaultSweep;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** At every instant the class or its journal exists, and the next run finishes the job. */
class NeverLostTest extends Bench {
  private static final StorageClassMigration HASTY =
      StorageClassMigration.builder().createTimeout(Duration.ofMillis(100)).build();

  @Test
  @Tag("slow")
  void aReplacementSurvivesEachFault() {
    FaultSweep.of(
            "a StorageClass replacement",
            run -> {
              empty();
              AtomicReference<DesiredClasses> input =
                  new AtomicReference<>(desired("volumeBindingMode: Immediate"));
              create(LIVE);
              run.start(
                  () ->
                      StorageClassController.builder(input::get)
                          .syncPeriod(Duration.ofMillis(100))
                          .build());
              run.always("the class or its journal exists", this::hasClassOrJournal);
              // The write takes effect only while there is a class.
              AtomicBoolean labelled = new AtomicBoolean();
              run.otherWriter(
                  () ->
                      store
                          .find("standard")
                          .ifPresent(
                              live -> {
                                store.patchMetadata(live, yaml("labels: {foreign: write}"));
                                labelled.set(true);
                              }),
                  () ->
                      !labelled.get()
                          || store
                              .find("standard")
                              .map(live -> live.at("/metadata/labels").has("foreign"))
                              .orElse(true));
              run.arm();
              input.set(DESIRED);
              run.waitUntil(
                  "the class is replaced, and its journal gone",
                  () ->
                      store
                              .find("standard")
                              .filter(live -> live.toString().contains("WaitForFirstConsumer"))
                              .isPresent()
                          && store.journals().isEmpty());
              run.disarm();
              ObjectNode end = Classes.creatable(standard());
              end.withObject("/metadata/labels").remove("foreign");
              return List.of(
                  end,
                  standard().at("/metadata/managedFields").findValuesAsText("manager").stream()
                      .filter(Set.of("helm", Journal.MANAGER)::contains)
                      .toList());
            })
        .alwaysStoppingAround(ApiRequest::isWrite)
        .run();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aReplacedClassKeepsItsFieldManagers(boolean overtaken) {
    create(LIVE);

    STANDARD.apply(
        before(
            "PATCH class",
            () -> {
              if (overtaken) {
                store.patchMetadata(standard(), yaml("labels: {a: b}"));
              }
            }),
        DESIRED);

    assertThat(store.journals()).isEmpty();
    assertThat(standard().at("/metadata/managedFields").findValuesAsText("manager"))
        .contains("helm")
        .doesNotContain(Journal.MANAGER);
  }

  @ParameterizedTest
  @CsvSource({
    "STOP_BEFORE,PATCH class",
    "STOP_AFTER,PATCH class",
    "LOSE_RESPONSE,PATCH class",
    "STOP_BEFORE,DELETE journal"
  })
  void aRecoveryThatIsStoppedWhileItFencesLeavesNoTrace(Fault fault, String write) {
    ObjectNode old = create(LIVE);
    strike(Fault.STOP_BEFORE, "DELETE class", cluster -> HASTY.apply(cluster, DESIRED));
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
    strike(Fault.STOP_AFTER, "DELETE class", cluster -> HASTY.apply(cluster, DESIRED));

    assertThat(outcomes(STANDARD.recover(cluster()))).containsExactly(REPLACED);

    assertReplacedAndTidy();
  }

  @Test
  void aPausedRunCannotDeleteOnceItsJournalIsGone() {
    create(LIVE);
    seed.faults().injectAt(1, Fault.STOP_AFTER, labelled("DELETE class"));

    HASTY.apply(
        before("DELETE class", () -> STANDARD.recover(TargetCluster.of(seed.client()))), DESIRED);

    assertThat(seed.faults().isStopped()).isTrue();
    assertThat(store.journals()).isEmpty();
    assertThat(store.find("standard")).isPresent();
  }

  @Test
  @Tag("slow")
  void aWholeOtherRunBeforeAnyRequestChangesNothing() {
    create(LIVE);
    STANDARD.apply(cluster(), DESIRED);
    int total = seed.requests().size();

    for (int at = 0; at < total; at++) {
      empty();
      create(LIVE);
      AtomicInteger left = new AtomicInteger(at);
      seed.faults()
          .beforeRequest(
              request -> {
                assertThat(hasClassOrJournal()).isTrue();
                if (left.getAndDecrement() == 0) {
                  assertThat(STANDARD.apply(TargetCluster.of(seed.client()), DESIRED).failed())
                      .isFalse();
                }
              });

      MigrationReport report = STANDARD.apply(cluster(), DESIRED);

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

    seed.faults().injectAt(1, Fault.INVALID, labelled("POST class"));

    MigrationReport report = STANDARD.apply(cluster(), desired("{}", "metadata: {name: second}"));

    assertThat(outcomes(report)).containsExactly(ROLLED_BACK, BLOCKED);
    assertThat(Classes.creatable(standard())).isEqualTo(Classes.creatable(old));
    assertThat(store.journals()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"INVALID", "UNAVAILABLE"})
  void ifNothingCanBeCreatedTheJournalStaysAndTheOldClassIsShown(Fault fault) {
    create(LIVE);
    seed.faults().inject(fault, labelled("POST class"));

    MigrationReport report = HASTY.apply(cluster(), DESIRED);

    seed.faults().heal();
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

    seed.faults().injectAt(1, Fault.FORBIDDEN, labelled(write));

    assertThat(outcomes(STANDARD.apply(cluster(), DESIRED))).containsExactly(BLOCKED);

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

    assertThat(writes()).isEmpty();
  }

  private void strike(Fault fault, String write, Consumer<TargetCluster> run) {
    int earlier = writes().size();
    seed.faults().injectAt(1, fault, labelled(write));
    run.accept(cluster());
    seed.faults().heal();
    assertThat(writes().stream().skip(earlier)).contains(write);
    assertThat(hasClassOrJournal()).isTrue();
  }

  private boolean hasClassOrJournal() {
    return store.find("standard").isPresent() || store.journal("standard").isPresent();
  }
}
