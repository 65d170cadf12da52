package dev.trowel.actuators.worker;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps machines in their zones. A deployment is named after its zone's position in the pool, so an
 * edit of that list could put its machines under the class of another zone. Pure.
 */
final class Zones {
  /** On a MachineClass, since no field that every class has names its zone. */
  static final String ANNOTATION = "trowel.dev/zone";

  private static final Pattern POSITION = Pattern.compile("-z\\d+$");

  /**
   * A deployment that exists, or that is about to be restored.
   *
   * @param template its {@code spec.template}
   * @param machineClass the class that the template names; a missing node if there is none
   */
  record Existing(String name, JsonNode template, JsonNode machineClass) {}

  private Zones() {}

  /**
   * Refuses a plan that gives a deployment with VMs another zone, or its zone another deployment.
   *
   * @param hasVms is asked, with a deployment's name, only if the plan does that
   */
  static void requireKept(List<Group> groups, List<Existing> existing, Predicate<String> hasVms) {
    Map<String, List<Group>> byName = groups.stream().collect(groupingBy(Group::name));
    Map<String, List<Group>> byPool = groups.stream().collect(groupingBy(it -> poolOf(it.name())));
    for (Existing deployment : existing.stream().sorted(comparing(Existing::name)).toList()) {
      String name = deployment.name();
      boolean wanted = byName.containsKey(name);
      for (Group group :
          wanted
              ? byName.getOrDefault(name, List.of())
              : byPool.getOrDefault(poolOf(name), List.of())) {
        List<String> zones = zonesNamedIn(deployment, group);
        boolean moved =
            wanted ? !zones.contains(group.zone()) : zones.stream().allMatch(group.zone()::equals);
        if (!zones.isEmpty() && moved && hasVms.test(name)) {
          throw new ExtensionException(
              ("worker pool \"%s\": zones: the machine deployment %s has machines in the zone %s,"
                   + " but %s now stands for the zone %s; add and remove zones only at the end of"
                   + " the list, or replace the pool by one with another name")
                  .formatted(group.pool().name(), name, zones.get(0), group.name(), group.zone()),
              ErrorCode.CONFIGURATION_PROBLEM);
        }
      }
    }
  }

  /**
   * The zone in the annotation. A class from Go or from an earlier release has none, and a restored
   * deployment has no class. Their zone is read from the node template, and from each field in
   * which the provider now puts a zone. These may spell it differently, so there can be several.
   */
  private static List<String> zonesNamedIn(Existing deployment, Group group) {
    JsonNode machineClass = deployment.machineClass();
    JsonNode noted = machineClass.at("/metadata/annotations").path(ANNOTATION);
    if (noted.isTextual()) {
      return List.of(noted.asText());
    }
    MachineSpec spec = group.spec();
    return Stream.of(
            Stream.of(machineClass.at("/nodeTemplate/zone")),
            counterparts(
                group.zone(),
                Json.tree(spec.nodeLabels),
                deployment.template().at("/spec/nodeTemplate/metadata/labels")),
            counterparts(
                group.zone(), Json.tree(spec.classLabels), machineClass.at("/metadata/labels")),
            counterparts(group.zone(), spec.providerSpec, machineClass.path("providerSpec")))
        .flatMap(values -> values)
        .map(value -> value.asText(""))
        .filter(zone -> !zone.isEmpty())
        .toList();
  }

  /** What the present object has in the fields in which the wanted one has the zone. */
  private static Stream<JsonNode> counterparts(String zone, JsonNode wanted, JsonNode present) {
    return wanted.isObject()
        ? wanted
            .propertyStream()
            .flatMap(field -> counterparts(zone, field.getValue(), present.path(field.getKey())))
        : Stream.of(present).filter(value -> wanted.asText().equals(zone));
  }

  private static String poolOf(String deployment) {
    return POSITION.matcher(deployment).replaceFirst("");
  }
}
