package dev.trowel.examples.embedded;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;

/** The operator's own job, which has nothing to do with Gardener: it signs labelled ConfigMaps. */
@ControllerConfiguration(informer = @Informer(labelSelector = "example.com/greet"))
record GreetingReconciler(String replica) implements Reconciler<ConfigMap> {
  @Override
  public UpdateControl<ConfigMap> reconcile(ConfigMap map, Context<ConfigMap> context) {
    return map.getData().containsKey("greetedBy")
        ? UpdateControl.noUpdate()
        : UpdateControl.patchResource(
            new ConfigMapBuilder()
                .withNewMetadata()
                .withName(map.getMetadata().getName())
                .withNamespace(map.getMetadata().getNamespace())
                .endMetadata()
                .addToData("greetedBy", replica)
                .build());
  }
}
