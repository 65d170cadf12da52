package dev.trowel.maintenance.decision;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.shared.options.Copyable;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.maintenance.internal.annotation.Keys;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The changes that one maintenance run would make to one Shoot, with their reasons. Immutable. */
public final class MaintenanceDecision extends Copyable<MaintenanceDecision> {
  private static final ResourceKind<Shoot> SHOOTS = ResourceKind.of(Shoot.class);

  /**
   * The versions of a worker pool.
   *
   * @param name the pool's name
   * @param kubernetesVersion null if the pool follows the control plane
   * @param imageVersion null if the Shoot leaves it to the API server
   */
  public record Pool(
      String name, @Nullable String kubernetesVersion, @Nullable String imageVersion) {}

  private final Shoot before;
  private final Instant time;
  private final Supplier<List<PassedOver>> passedOver;
  private ObjectNode after;
  private List<Result> results;
  private List<String> notes;
  private @Nullable String refusal;

  MaintenanceDecision(
      Shoot before,
      Instant time,
      ObjectNode after,
      List<Result> results,
      List<String> notes,
      Supplier<List<PassedOver>> passedOver) {

    this.before = before;
    this.time = time;
    this.after = after;
    this.results = List.copyOf(results);
    this.notes = List.copyOf(notes);
    this.passedOver = passedOver;
  }

  /** A run that changes nothing, for a {@link MaintenanceStep} of your own to start from. */
  public static MaintenanceDecision unchanged(Shoot shoot, Instant now) {
    return new MaintenanceDecision(
        shoot, now, writablePartsOf(shoot), List.of(), List.of(), List::of);
  }

  /**
   * A copy with further changes. The edit is given the Shoot's {@code spec}, labels and annotations
   * as JSON.
   */
  public MaintenanceDecision edited(Consumer<ObjectNode> edit) {
    ObjectNode changed = after.deepCopy();
    edit.accept(changed);
    return copyWith(copy -> copy.after = changed);
  }

  /** A copy with these notes in place of its own. */
  public MaintenanceDecision withNotes(List<String> replacement) {
    return copyWith(copy -> copy.notes = List.copyOf(replacement));
  }

  /** This run as it ends if the API server refuses it: only a request for it is taken away. */
  MaintenanceDecision refused(String cause) {
    ObjectNode kept = writablePartsOf(before);
    if (Keys.asksForRun(before)) {
      ObjectNode annotations = kept.withObject("/metadata/annotations");
      annotations.remove(Annotations.OPERATION);
      Keys.withoutRequest(before).ifPresent(rest -> annotations.put(Annotations.OPERATION, rest));
    }
    String error = "Gardener refuses the whole run: " + cause;
    List<Result> failed =
        results.stream()
            .map(result -> result.error() == null ? failed(result, error) : result)
            .toList();
    return copyWith(
        copy -> {
          copy.after = kept;
          copy.results = failed;
          copy.notes = List.of();
          copy.refusal = cause;
        });
  }

  private static Result failed(Result result, String error) {
    if (result instanceof Update update) {
      return new Update(
          update.component(),
          update.from(),
          update.from(),
          update.forced(),
          update.reason(),
          error);
    }
    Rotation rotation = (Rotation) result;
    return new Rotation(
        rotation.operation(), "Automatic rotation failed", rotation.reason(), error);
  }

  /** The instant for which the decision was made. */
  public Instant time() {
    return time;
  }

  /** The control plane's version after the run. */
  public String kubernetesVersion() {
    return after.at("/spec/kubernetes/version").asText();
  }

  /** The pools' versions after the run, in the order of the spec. */
  public List<Pool> pools() {
    return after
        .at("/spec/provider/workers")
        .valueStream()
        .map(
            pool ->
                new Pool(
                    pool.path("name").asText(),
                    pool.at("/kubernetes/version").textValue(),
                    pool.at("/machine/image/version").textValue()))
        .toList();
  }

  /** The annotations after the run. */
  public Map<String, String> annotations() {
    return after
        .at("/metadata/annotations")
        .propertyStream()
        .collect(
            Collectors.toUnmodifiableMap(
                Map.Entry::getKey, annotation -> annotation.getValue().asText()));
  }

  /** The updates and rotations, successful or not, in the order in which they are reported. */
  public List<Result> results() {
    return results;
  }

  /** The updates among the results. */
  public List<Update> updates() {
    return results.stream().filter(Update.class::isInstance).map(Update.class::cast).toList();
  }

  /** The other changes that are reported, such as a removed feature gate. */
  public List<String> notes() {
    return notes;
  }

  /**
   * Each version of the profile that was considered and not chosen, with the rule that excluded it.
   */
  public List<PassedOver> passedOver() {
    return passedOver.get();
  }

  /** The report of the run; empty if the run has neither a result nor a note. */
  public Optional<LastMaintenance> report() {
    if (refusal != null) {
      return Optional.of(LastMaintenance.notApplied(time, refusal));
    }
    if (results.isEmpty() && notes.isEmpty()) {
      return Optional.empty();
    }
    List<String> failures = results.stream().flatMap(result -> result.failure().stream()).toList();
    String tally =
        failures.isEmpty()
            ? "All"
            : "(" + (results.size() - failures.size()) + "/" + results.size() + ")";
    String description =
        Stream.concat(results.stream().map(Result::description), notes.stream())
            .collect(joining(", ", tally + " maintenance operations successful. ", ""));
    return Optional.of(
        failures.isEmpty()
            ? new LastMaintenance(description, time, OperationState.SUCCEEDED, null)
            : new LastMaintenance(
                description, time, OperationState.FAILED, String.join(", ", failures)));
  }

  /**
   * The Shoot's {@code status.lastMaintenance} after the run. Without a report, it follows from the
   * stored one.
   */
  public Optional<LastMaintenance> lastMaintenance() {
    return report().or(() -> LastMaintenance.of(before).map(LastMaintenance::afterQuietRun));
  }

  /**
   * The changes as a JSON merge patch. A list that changes is in it whole, with the fields that
   * Trowel does not know.
   */
  public ObjectNode patch() {
    return MergePatch.between(writablePartsOf(before), after).deepCopy();
  }

  /** The Shoot as the run would leave it, with its old status. */
  public Shoot shootAfter() {
    return SHOOTS.read(MergePatch.apply(before.json(), patch()));
  }

  /** Whether the run changes a Kubernetes or machine image version. */
  public boolean takesStep() {
    MaintenanceDecision none = unchanged(before, time);
    return !kubernetesVersion().equals(none.kubernetesVersion()) || !pools().equals(none.pools());
  }

  /**
   * Whether Gardener's own maintenance could update a version of the Shoot again after this run, at
   * any time until the present window ends.
   */
  public boolean leavesStepForGardener(Profile profile) {
    Shoot left = shootAfter();
    MaintenanceWindow window = MaintenanceWindow.of(left);
    // The whole last second belongs to the window.
    Instant end = window.lastBegin(time).plus(window.effectiveLength()).plusSeconds(1);
    Profile offered = profile.withUnavailableOffered();
    Stream<Instant> afterChanges =
        Stream.iterate(
                profile.nextChange(time),
                change -> change.filter(end::isAfter).isPresent(),
                change -> profile.nextChange(change.orElseThrow().plusNanos(1)))
            .map(change -> change.orElseThrow().plusNanos(1));
    return Stream.concat(Stream.of(time), afterChanges)
        .anyMatch(at -> Maintenance.standard().decide(left, offered, at).takesStep());
  }

  static ObjectNode writablePartsOf(Shoot shoot) {
    ObjectNode parts =
        Json.object().set("spec", shoot.field(ObjectNode.class, "spec").orElseGet(Json::object));
    ObjectNode metadata = parts.putObject("metadata");
    shoot.labels().forEach(metadata.putObject("labels")::put);
    shoot.annotations().forEach(metadata.putObject("annotations")::put);
    return parts;
  }

  /**
   * A version of the profile that a run did not choose.
   *
   * @param component what it was considered for
   * @param version as the profile spells it
   * @param rule what excluded it, for people
   */
  public record PassedOver(VersionedPart component, String version, String rule) {}
}
