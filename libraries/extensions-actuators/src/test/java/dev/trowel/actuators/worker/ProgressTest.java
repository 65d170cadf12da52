package dev.trowel.actuators.worker;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProgressTest {
  @Test
  void aLookReadsEachSetOnceHoweverManyDeploymentsThereAre() {
    List<String> names = IntStream.range(0, 300).mapToObj(i -> "pool-" + i).toList();
    AtomicInteger reads = new AtomicInteger();
    List<AnyObject> sets =
        Lists.transform(
            names.stream().map(ProgressTest::set).toList(),
            set -> {
              reads.incrementAndGet();
              return set;
            });

    assertThat(look(names.stream().map(name -> deployment(name, 1, "")).toList(), sets)).isEmpty();

    assertThat(reads).hasValue(names.size());
  }

  @Test
  void aScaleDownHidesOnlyTheFailuresThatItRemoves() {
    String creation = "{'name': 'm', 'ownerRef': 'a', 'lastOperation': {'type': 'Create'}}";
    List<AnyObject> sets = List.of(set("a"));

    assertThat(look(List.of(deployment("a", 2, creation)), sets)).isEmpty();
    for (String failed :
        List.of(creation + ", " + creation, creation.replace("Create", "Delete"))) {
      assertThatThrownBy(() -> look(List.of(deployment("a", 2, failed)), sets))
          .hasMessageStartingWith("machine(s) failed");
    }
  }

  private static Optional<String> look(List<AnyObject> deployments, List<AnyObject> sets) {
    return Progress.reasonNotReady(
        deployments.stream().collect(toMap(AnyObject::name, deployment -> "class")),
        false,
        Set.of(),
        deployments,
        sets,
        List::of);
  }

  /** It wants one machine, and one is available. */
  private static AnyObject deployment(String name, int machines, String failed) {
    return object(
        """
        {'metadata': {'name': '%s'}, 'spec': {'replicas': 1},
         'status': {'replicas': %d, 'updatedReplicas': %<d, 'availableReplicas': 1,
                    'conditions': [{'type': 'Available', 'status': 'True'}], 'failedMachines': [%s]}}
        """
            .formatted(name, machines, failed));
  }

  private static AnyObject set(String name) {
    return object(
        """
        {'metadata': {'name': '%s', 'labels': {'name': '%<s'}},
         'spec': {'template': {'spec': {'class': {'name': 'class'}}}}}
        """
            .formatted(name));
  }

  private static AnyObject object(String json) {
    return AnyObject.of(Json.read(json.replace('\'', '"'), ObjectNode.class));
  }
}
