package dev.trowel.maintenance.decision;

import static java.util.Objects.requireNonNullElse;

import java.util.List;

/** A container runtime interface that a pool asks for, or that an image has. */
record Cri(String name, List<Handler> containerRuntimes) {
  static final Cri DEFAULT = new Cri("containerd", List.of());

  record Handler(String type) {}

  Cri {
    name = requireNonNullElse(name, "containerd");
  }

  boolean covers(Cri wanted) {
    return name.equals(wanted.name) && containerRuntimes.containsAll(wanted.containerRuntimes);
  }
}
