package dev.trowel.webhook;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.FieldError;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.edit.Changes;
import dev.trowel.core.internal.shared.json.Mappers;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A mutator, editor or validator for one kind, in the one form that a review calls. */
record Handler<T extends HasMetadata>(ResourceKind<T> kind, Action<T> action) {
  @FunctionalInterface
  interface Action<T> {
    /**
     * The JSON that is to be stored. It leaves what was received as it is, and throws to refuse.
     */
    JsonNode apply(ObjectNode received, T object, @Nullable T old, RequestContext context)
        throws Exception;
  }

  static <T extends HasMetadata> Handler<T> mutating(Class<T> type, Mutator.InContext<T> mutator) {
    checkArgument(
        !ApiObject.class.isAssignableFrom(type),
        "%s is immutable; change it with an Editor, as in Webhooks.editing",
        type.getSimpleName());
    return new Handler<>(
        ResourceKind.of(type),
        (received, object, old, context) -> {
          Changes changes = Changes.watch(received, object);
          mutator.mutate(object, old, context);
          return changes.result();
        });
  }

  static <T extends HasMetadata> Handler<T> editing(ResourceKind<T> kind, Editor<T> editor) {
    return new Handler<>(
        kind,
        (received, object, old, context) -> {
          Draft<T> draft = new Draft<>(kind, received.deepCopy());
          editor.edit(draft, old, context);
          return Mappers.exactTree(draft.json()); // So that equal numbers have equal nodes.
        });
  }

  static <T extends HasMetadata> Handler<T> validating(
      ResourceKind<T> kind, Validator.InContext<T> validator) {
    return new Handler<>(
        kind,
        (received, object, old, context) -> {
          List<String> errors =
              validator.validate(object, old, context).stream()
                  .map(FieldError::toString)
                  .distinct()
                  .toList();
          if (errors.isEmpty()) {
            return received;
          }
          throw new ExtensionException(
              errors.size() == 1
                  ? errors.get(0)
                  : errors.stream().collect(joining(", ", "[", "]")));
        });
  }

  /** Returns a handler that lets an update pass if it changes only metadata or status. */
  Handler<T> onSpecChanges() {
    return new Handler<>(
        kind,
        (received, object, old, context) ->
            old != null && spec(object).equals(spec(old))
                ? received
                : action.apply(received, object, old, context));
  }

  boolean handles(String group, String version, String kindName) {
    return kind.group().equals(group)
        && kind.version().equals(version)
        && kind.kind().equals(kindName);
  }

  /** All but metadata and status, since Secrets and bindings have no field named spec. */
  private static JsonNode spec(HasMetadata object) {
    return ((ObjectNode) Mappers.exactTree(object)).remove(List.of("metadata", "status"));
  }
}
