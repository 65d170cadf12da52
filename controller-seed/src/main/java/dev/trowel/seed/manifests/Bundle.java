package dev.trowel.seed.manifests;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** Rendered objects that are applied as one task. */
record Bundle(String name, List<ObjectNode> objects, IfPresent ifPresent) {
  /** What to do about an object that exists. */
  enum IfPresent {
    /** Leave it, even if it is ours. */
    LEAVE,
    /** Leave it unless it is ours. */
    LEAVE_FOREIGN,
    /** Fail unless it is ours. */
    REFUSE_FOREIGN,
    /** Make it ours. */
    ADOPT
  }
}
