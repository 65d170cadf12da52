package dev.trowel.core;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.TestSeed;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;

/** A kind of a user's own, as a mutable fabric8 class. */
@Group("example.com")
@Version("v1")
@SuppressWarnings("serial")
final class Gadget extends CustomResource<Gadget.Spec, Gadget.Status> implements Namespaced {
  static final ResourceKind<Gadget> KIND = ResourceKind.of(Gadget.class);

  @JsonIgnoreProperties(ignoreUnknown = true)
  record Spec(int size, List<Part> parts) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  record Part(String name, int count) {}

  record Status(int size) {}

  /** Creates one with a spec that need not fit this class. */
  static AnyObject create(TestSeed seed, String name, String spec) {
    return ApiClient.of(seed.client())
        .create(
            KIND.untyped(),
            seed.namespace(),
            yaml("{metadata: {name: %s}, spec: %s}".formatted(name, spec)));
  }

  /** Changes one as another writer would. */
  static void patch(TestSeed seed, AnyObject gadget, String patch) {
    merge(seed, KIND.path(gadget.key()), patch);
  }

  static void patchStatus(TestSeed seed, AnyObject gadget, String fields) {
    merge(seed, KIND.path(gadget.key()) + "/status", "status: {" + fields + "}");
  }

  static ObjectNode yaml(String text) {
    // Without the comment, a text that begins with a brace would be read as JSON.
    return new KubernetesSerialization().unmarshal("#\n" + text, ObjectNode.class);
  }

  private static void merge(TestSeed seed, String path, String patch) {
    ApiClient.of(seed.client())
        .send("PATCH", path, "application/merge-patch+json", yaml(patch).toString());
  }
}
