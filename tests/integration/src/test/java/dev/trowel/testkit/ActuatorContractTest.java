package dev.trowel.testkit;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.controller.Controller;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The contract passes for a sound provider, and fails for each kind of flaw that it is meant to
 * find.
 */
class ActuatorContractTest extends ActuatorContract<Widget> {
  enum Flaw {
    NONE,
    CREATES_EACH_TIME,
    CANNOT_DELETE_TWICE,
    LEAVES_RESOURCES,
    DELETES_ON_MIGRATE,
    FORGETS_STATE,
    FORGETS_STATUS_ON_RESTORE,
    SAVES_TOO_LATE,
    DELETES_FOR_ALL_SHOOTS
  }

  record Saved(String id) {}

  private final Set<String> cloud = ConcurrentHashMap.newKeySet();
  private final Set<String> orphans = ConcurrentHashMap.newKeySet();
  private Flaw flaw = Flaw.NONE;
  private boolean ignoresNamespace;

  @ParameterizedTest
  @CsvSource({
    "CREATES_EACH_TIME,reconcile,a second reconcile changed the cloud",
    "CREATES_EACH_TIME,create,a repeated create changed the cloud",
    "CANNOT_DELETE_TWICE,delete,no such thing",
    "CANNOT_DELETE_TWICE,nothing,no such thing",
    "LEAVES_RESOURCES,delete,delete left resources",
    "DELETES_ON_MIGRATE,move,migrate changed the cloud",
    "FORGETS_STATE,move,restore did not take over",
    "FORGETS_STATUS_ON_RESTORE,move,did not rebuild the provider status",
    "DELETES_FOR_ALL_SHOOTS,bystander,delete changed another shoot's cloud"
  })
  @Tag("slow")
  void findsTheFlaw(Flaw planted, String story, String complaint, TestSeed seed) {
    flaw = planted;
    if (planted == Flaw.CANNOT_DELETE_TWICE) {
      seed.setTimeout(Duration.ofSeconds(4));
    }

    assertThatThrownBy(
            () -> {
              switch (story) {
                case "reconcile" -> reconcilingAgainChangesNothing(seed);
                case "create" -> aRepeatedCreateMakesNothingTwice(seed);
                case "delete" -> deleteRemovesEverythingAndCanBeRepeated(seed);
                case "nothing" -> deleteSucceedsIfNothingWasEverCreated(seed);
                case "bystander" -> twoShootsLeaveEachOtherAlone(seed);
                default -> anotherSeedTakesOverTheSameResourcesFromTheSavedState(seed);
              }
            })
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(complaint);
  }

  @Test
  void theSweepFindsAResourceThatIsMadeBeforeItsIdIsSaved() {
    flaw = Flaw.SAVES_TOO_LATE;
    assertThatThrownBy(this::sweepFaults)
        .hasMessageContainingAll(
            "Widget create, with STOP_BEFORE",
            "{\"state\":",
            "cloud resources=2",
            "the cloud has [shoot--test--");
  }

  @Test
  void aCloudThatIgnoresTheNamespaceGetsNoBystander(TestSeed seed) throws Exception {
    ignoresNamespace = true;
    assertThatThrownBy(() -> twoShootsLeaveEachOtherAlone(seed))
        .hasMessageContaining("cloudResources ignores its namespace");
    assertThat(cloud).isEmpty();
  }

  @Test
  void aRunIsNotBlamedForWhatAnEarlierOneLeft() throws Exception {
    ignoresNamespace = true;
    FaultSweep.Story create = new LifecycleStories<>(this).all().get("create");
    flaw = Flaw.LEAVES_RESOURCES;
    assertThatThrownBy(() -> new FaultRun(null).tell(create)).hasMessageContaining("but it left");
    orphans.addAll(cloud);
    flaw = Flaw.NONE;

    assertThat(new FaultRun(null).tell(create)).asString().contains("cloud resources=1");
  }

  @Override
  protected Class<Widget> kind() {
    return Widget.class;
  }

  @Override
  protected String spec() {
    return "type: test";
  }

  @Override
  protected Set<String> cloudResources(String namespace) {
    return cloud.stream()
        .filter(id -> ignoresNamespace || id.startsWith(namespace))
        .collect(toSet());
  }

  @Override
  protected Controller controller() {
    String idInMemory = UUID.randomUUID().toString();
    return Widget.controller(
        new Actuator<>() {
          @Override
          public void reconcile(Widget widget, Context context) {
            Saved saved =
                flaw == Flaw.CREATES_EACH_TIME
                    ? new Saved(widget.namespace() + " " + UUID.randomUUID())
                    : context
                        .state(Saved.class)
                        .orElse(new Saved(widget.namespace() + " " + idInMemory));
            if (flaw == Flaw.SAVES_TOO_LATE) {
              cloud.add(saved.id());
            }
            if (flaw != Flaw.FORGETS_STATE) {
              context.saveState(saved);
            }
            cloud.add(saved.id());
            context.setProviderStatus(saved);
          }

          @Override
          public void delete(Widget widget, Context context) {
            checkState(flaw != Flaw.CANNOT_DELETE_TWICE || !cloud.isEmpty(), "no such thing");
            cloud.removeIf(
                id ->
                    flaw != Flaw.LEAVES_RESOURCES
                        && !orphans.contains(id)
                        && (flaw == Flaw.DELETES_FOR_ALL_SHOOTS
                            || id.startsWith(widget.namespace())));
          }

          @Override
          public void migrate(Widget widget, Context context) {
            cloud.removeIf(id -> flaw == Flaw.DELETES_ON_MIGRATE);
          }

          @Override
          public void restore(Widget widget, Context context) {
            if (flaw != Flaw.FORGETS_STATUS_ON_RESTORE) {
              reconcile(widget, context);
            }
          }
        });
  }
}
