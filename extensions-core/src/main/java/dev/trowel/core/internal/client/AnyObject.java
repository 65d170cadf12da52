package dev.trowel.core.internal.client;

import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;

/** An object of a kind that has no model of ours. */
public final class AnyObject extends ApiObject {
  private final String kind;

  AnyObject(String kind, RawJson json) {
    super(json);
    this.kind = kind;
  }

  @Override
  public String getKind() {
    return kind;
  }

  /** This object as an instance of one of the client's classes. */
  public <T extends HasMetadata> T toModel(KubernetesClient client, Class<T> type) {
    return client.getKubernetesSerialization().unmarshal(raw().toString(), type);
  }
}
