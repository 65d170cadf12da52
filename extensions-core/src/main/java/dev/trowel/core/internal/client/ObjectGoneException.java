package dev.trowel.core.internal.client;

import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.client.KubernetesClientException;

/** The object was deleted, or replaced by another of the same name. It counts as a 404. */
public final class ObjectGoneException extends KubernetesClientException {
  ObjectGoneException(ApiObject object) {
    super(object + " no longer exists", 404, null);
  }
}
