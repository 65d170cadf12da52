package dev.trowel.core.client;

import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.client.KubernetesClientException;

/** The object was deleted, or replaced by another of the same name. It counts as a 404. */
public final class ObjectGoneException extends KubernetesClientException {
  private final String uid;

  ObjectGoneException(ApiObject object) {
    super(object + " no longer exists", 404, null);
    this.uid = object.uid();
  }

  /** The UID of the object that is gone. */
  public String uid() {
    return uid;
  }
}
