package dev.trowel.seed;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Events;
import dev.trowel.core.client.Source;
import dev.trowel.core.model.Seed;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.stream.Stream;

/**
 * What keeps a Seed from going. It is read from the server, and a failed list is an error, never
 * "nothing".
 */
record DeletionGuards(ApiClient garden) {
  private static final String REFERENCED =
      "because the following objects are still referencing it: ";

  /**
   * The Shoots that are on the Seed, or that a control plane migration has not yet taken away from
   * it.
   */
  List<String> shoots(Seed seed) {
    return Stream.of("spec.seedName", "status.seedName")
        .flatMap(
            field -> {
              Source<Shoot> shoots =
                  Source.all(ResourceKind.of(Shoot.class)).where(field, seed.name());
              try {
                return names(shoots).stream();
              } catch (KubernetesClientException e) {
                if (!ApiFailure.FORBIDDEN.is(e)) {
                  throw e;
                }
                return names(shoots.labelled("name.seed.gardener.cloud/" + seed.name() + "=true"))
                    .stream(); // All that a gardenlet's identity may list.
              }
            })
        .distinct()
        .toList();
  }

  void requireNoInstallations(Seed seed) {
    List<String> names =
        GardenKinds.listIfServed(
                garden,
                Source.all(GardenKinds.INSTALLATIONS).where("spec.seedRef.name", seed.name()))
            .stream()
            .map(AnyObject::name)
            .toList();
    checkState(
        names.isEmpty(),
        "%s",
        listing("can't continue with Seed deletion, ", "ControllerInstallations", names));
  }

  /** The message of the Event about what blocks. */
  static String blockedBy(String kind, List<String> names) {
    return listing("Can't delete Seed, ", kind, names);
  }

  /** Names are ASCII, and those that do not fit into an Event are left out whole. */
  private static String listing(String start, String kind, List<String> names) {
    String text = start + REFERENCED + kind + "=[" + names.stream().sorted().collect(joining(" "));
    return (text.length() < Events.MAX_NOTE_BYTES
            ? text
            : text.substring(0, text.lastIndexOf(' ', Events.MAX_NOTE_BYTES - " ...]".length()))
                + " ...")
        + "]";
  }

  private List<String> names(Source<Shoot> shoots) {
    return garden.list(shoots).map(shoot -> shoot.key().toString()).toList();
  }
}
