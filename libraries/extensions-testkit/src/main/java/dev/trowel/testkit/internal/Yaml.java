package dev.trowel.testkit.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** Reads the YAML, or JSON, that tests write, as kubectl would. */
public final class Yaml {
  private Yaml() {}

  public static ObjectNode object(String text) {
    return dev.trowel.core.internal.shared.manifest.Yaml.object("the test's YAML", text);
  }
}
