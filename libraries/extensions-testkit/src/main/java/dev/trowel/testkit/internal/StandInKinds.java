package dev.trowel.testkit.internal;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.Source;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Locale;

/** Further kinds that the stand-ins work with, left as JSON. */
public final class StandInKinds {
  public static final ResourceKind<AnyObject> SERVICE_ACCOUNTS =
      ResourceKind.untyped(ServiceAccount.class);
  public static final ResourceKind<AnyObject> AUTOSCALERS =
      of("autoscaling", "HorizontalPodAutoscaler");

  private StandInKinds() {}

  /** A kind in {@code v1} with a regular plural. Only those named Cluster… have no namespace. */
  public static ResourceKind<AnyObject> of(String group, String kind) {
    return ResourceKind.untyped(
        group, "v1", kind, kind.toLowerCase(Locale.ROOT) + "s", !kind.startsWith("Cluster"));
  }

  /** The objects in a namespace, or in all; none if the server lacks the kind. */
  public static List<AnyObject> list(
      ApiClient api, ResourceKind<AnyObject> kind, String namespace) {
    try {
      return api.list(Source.all(kind).in(namespace)).toList();
    } catch (KubernetesClientException e) {
      if (ApiFailure.NOT_FOUND.is(e)) {
        return List.of();
      }
      throw e;
    }
  }
}
