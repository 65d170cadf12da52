package dev.trowel.components;

import static com.google.common.base.Preconditions.checkArgument;

import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Waits;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives renderers what a cluster has added to the objects of the components that are applied first.
 * It remembers each object, so that the certificates and the objects follow from the same values.
 */
final class FirstStage {
  private record Place(boolean inShoot, Class<?> type, ObjectKey key) {}

  private final Site site;
  private final List<String> names;
  private final Map<Place, HasMetadata> read = new HashMap<>();
  private boolean inForce;

  FirstStage(Call<?> call) {
    site = call.site;
    names = call.components.stream().filter(it -> it.first).map(it -> it.form.name()).toList();
  }

  /** From now on the objects are read from their clusters. */
  void markInForce() {
    inForce = true;
  }

  /**
   * Waits for a value. Empty if the stage is not in force yet, or its shoot is hibernated.
   *
   * @param reader the ManagedResource whose renderer asks
   * @param earlier what has been rendered before it
   */
  <T extends HasMetadata, V> Optional<V> value(
      ManagedObjects reader,
      List<ManagedObjects> earlier,
      Class<T> type,
      String name,
      Function<T, @Nullable V> field) {
    Place place = locate(reader, earlier, type, name);
    if (!inForce || (place.inShoot() && !site.isShootAwake())) {
      return Optional.empty();
    }
    if (remembered(place, type, field).isEmpty()) {
      ApiClient cluster = place.inShoot() ? site.context.shoot() : site.context.seed();
      String reason =
          "%s %s does not yet have the value that %s needs"
              .formatted(HasMetadata.getKind(type), place.key(), reader);
      await(
          () -> {
            cluster.get(type, place.key()).ifPresent(object -> read.put(place, object));
            return remembered(place, type, field).isEmpty()
                ? Optional.of(reason)
                : Optional.empty();
          });
    }
    return remembered(place, type, field);
  }

  /** Unchecked, so that the function which gives a chart its values can ask too. */
  private void await(Waits.Check<RuntimeException> check) {
    try {
      site.context.await(Component.USUAL_WAIT, check);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the wait for an applied object was interrupted");
    }
  }

  private <T, V> Optional<V> remembered(
      Place place, Class<T> type, Function<T, @Nullable V> field) {
    HasMetadata object = read.get(place);
    return object == null ? Optional.empty() : Optional.ofNullable(field.apply(type.cast(object)));
  }

  private Place locate(
      ManagedObjects reader,
      List<ManagedObjects> earlier,
      Class<? extends HasMetadata> type,
      String name) {
    checkArgument(
        !names.contains(reader.name()),
        "%s is applied first, so its renderer cannot ask for applied objects",
        reader);
    List<Place> found =
        earlier.stream()
            .filter(holder -> names.contains(holder.name()))
            .flatMap(
                holder ->
                    holder.objects().stream()
                        .filter(object -> isOf(type, object) && object.name().equals(name))
                        .map(object -> new Place(holder.isForShoot(), type, object.key())))
            .toList();
    checkArgument(
        found.size() == 1,
        "%s needs exactly one %s named %s in the components that are applied first, but there are"
            + " %s",
        reader,
        HasMetadata.getKind(type),
        name,
        found.size());
    checkArgument(
        reader.isForShoot() || !found.get(0).inShoot(),
        "%s cannot ask for an object in the shoot, since the seed's objects must also be rendered"
            + " in hibernation",
        reader);
    return found.get(0);
  }

  private static boolean isOf(Class<? extends HasMetadata> type, AnyObject object) {
    return object.getApiVersion().equals(HasMetadata.getApiVersion(type))
        && object.getKind().equals(HasMetadata.getKind(type));
  }
}
