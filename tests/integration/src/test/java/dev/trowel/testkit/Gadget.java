package dev.trowel.testkit;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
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
    return seed.api.create(
        KIND.untyped(),
        seed.namespace(),
        Yaml.object("{metadata: {name: %s}, spec: %s}".formatted(name, spec)));
  }

  /** Changes one as another writer would. */
  static void patch(TestSeed seed, AnyObject gadget, String patch) {
    seed.merge(KIND.untyped(), gadget.key(), "", Yaml.object(patch));
  }
}
