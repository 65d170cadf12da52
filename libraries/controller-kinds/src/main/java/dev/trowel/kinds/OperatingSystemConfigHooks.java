package dev.trowel.kinds;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.Writer;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.decision.Verdict;
import dev.trowel.core.internal.lifecycle.Hooks;
import dev.trowel.core.internal.lifecycle.Operation;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.model.ResultField;
import dev.trowel.core.resource.ObjectKey;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Stores the user data in a Secret, and the units and files in the status, before the success. */
final class OperatingSystemConfigHooks implements Hooks<OperatingSystemConfig> {
  private static final List<ResultField<?>> IN_STATUS =
      List.of(
          OperatingSystemConfig.UNITS,
          OperatingSystemConfig.FILES,
          OperatingSystemConfig.IN_PLACE_UPDATES);

  /** A migration that has removed the finalizer itself still has its annotation to remove. */
  @Override
  public Verdict guard(OperatingSystemConfig config, Verb verb) {
    boolean begun =
        config
            .lastOperation()
            .filter(last -> last.type().equals(OperationType.MIGRATE))
            .isPresent();
    return verb == Verb.MIGRATE
            && !begun
            && !config.finalizers().contains(ExtensionResource.GROUP + "/operatingsystemconfigs")
        ? Verdict.STOP
        : Verdict.PROCEED;
  }

  @Override
  public void outcome(Operation<OperatingSystemConfig> operation, @Nullable Throwable failure) {
    if (failure != null || !operation.verb().builds()) {
      return;
    }
    OperatingSystemConfig config = operation.resource();
    ObjectKey secret =
        new ObjectKey(
            config.namespace(),
            config
                .field(String.class, "status", "cloudConfig", "secretRef", "name")
                .orElse("osc-result-" + config.name()));
    Optional<byte[]> userData =
        operation.result(OperatingSystemConfig.USER_DATA).filter(data -> data.length > 0);
    userData.ifPresent(
        data ->
            operation.attempt(
                "Could not apply secret for generated cloud config",
                () ->
                    operation
                        .api()
                        .createOrPatch(Kinds.SECRETS, secret, json -> fill(json, data, config))));
    Consumer<ObjectNode> report =
        status -> {
          if (userData.isPresent()) {
            status.set("cloudConfig", Json.tree(new OperatingSystemConfig.CloudConfig(secret)));
          }
          for (ResultField<?> field : IN_STATUS) {
            operation
                .result(field)
                .ifPresentOrElse(
                    value -> status.set(field.name(), Json.tree(value)),
                    () -> status.remove(field.name()));
          }
        };
    operation.attempt(
        operation.verb() == Verb.RESTORE
            ? "Could not update units and secret ref."
            : "Could not update status",
        () -> operation.writer().editStatusJson(Writer.Guard.IDENTITY, report));
  }

  /**
   * An owner reference with the same kind and name is from before the object was recreated, and is
   * replaced.
   */
  private static void fill(ObjectNode secret, byte[] userData, OperatingSystemConfig owner) {
    secret.withObjectProperty("data").set("cloud_config", Json.tree(userData));
    secret
        .withObjectProperty("metadata")
        .withArrayProperty("ownerReferences")
        .removeIf(
            ref ->
                ref.path("kind").asText().equals(owner.getKind())
                    && ref.path("name").asText().equals(owner.name()))
        .addObject()
        .put("apiVersion", owner.getApiVersion())
        .put("kind", owner.getKind())
        .put("name", owner.name())
        .put("uid", owner.uid())
        .put("controller", true)
        .put("blockOwnerDeletion", true);
  }
}
