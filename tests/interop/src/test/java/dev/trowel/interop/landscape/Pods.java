package dev.trowel.interop.landscape;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;

/** The status of a pod that no container backs. */
final class Pods {
  private Pods() {}

  static boolean isPending(AnyObject pod) {
    return pod.field(String.class, "status", "phase").orElse("").equals("Pending");
  }

  static ObjectNode running() {
    return Json.object().put("phase", "Running").set("conditions", Server.trueConditions("Ready"));
  }
}
