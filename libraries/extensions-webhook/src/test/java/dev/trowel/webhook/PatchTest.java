package dev.trowel.webhook;

import static dev.trowel.webhook.ReviewJson.json;
import static dev.trowel.webhook.ReviewJson.mutated;
import static dev.trowel.webhook.ReviewJson.patchOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each random edit is made twice, through the class and on the plain JSON, and must agree. */
class PatchTest {
  /** What no class knows, or what one writes back in another form. */
  private static final List<String> ODDITIES =
      List.of(
          "{'future':{'a/b~':[1,null,{}],'0':null}}",
          "{'big':123456789012345678901234567890,'exact':0.12345678901234567890123,'huge':1e400}",
          "{'command':[],'volumeMounts':[]}",
          "{'workingDir':null,'securityContext':null,'env':null,'unknown':null}",
          "{'resources':{'limits':{'cpu':1,'memory':'1024Mi'},'requests':{},'later':true}}",
          "{'resources':{'limits':{'cpu':0.50,'memory':'1e3'}}}",
          "{'livenessProbe':{'httpGet':{'port':'8080','httpHeaders':[]},'tcpSocket':{'port':80}}}",
          "{'args':['a','b','a'],'ports':[{'containerPort':1,'hostIP':null,'new':[]}]}");

  /** Keeps nothing but these fields. */
  public static final class Lean {
    public String name;
    public String image;
    public List<Lean> items;
    public Set<String> tags;
  }

  @Test
  void aFabric8MutatorChangesNothingElse() {
    for (int seed = 0; seed < 400; seed++) {
      Random random = new Random(seed);
      ObjectNode pod =
          (ObjectNode)
              json(
                  "{'apiVersion':'v1','kind':'Pod','metadata':{'name':'p','creationTimestamp':null,'labels':{}},'spec':{'volumes':[],'next':1.10}}");
      ArrayNode received = pod.withArray("/spec/containers");
      for (int i = random.nextInt(5); i >= 0; i--) {
        received.add(element(random, "c" + i));
      }
      ObjectNode expected = pod.deepCopy();
      ArrayNode list = expected.withArray("/spec/containers");
      List<Consumer<PodSpec>> edits = new ArrayList<>();
      for (int step = random.nextInt(5); step > 0; step--) {
        int at = random.nextInt(list.size());
        int to = random.nextInt(list.size());
        String text = "new" + step;
        switch (random.nextInt(6)) {
          case 0 -> {
            list.insert(to, list.remove(at));
            edits.add(spec -> spec.getContainers().add(to, spec.getContainers().remove(at)));
          }
          case 1 -> {
            list.insertObject(at).put("name", text);
            edits.add(
                spec ->
                    spec.getContainers().add(at, new ContainerBuilder().withName(text).build()));
          }
          case 2 -> {
            if (list.size() > 1) {
              list.remove(at);
              edits.add(spec -> spec.getContainers().remove(at));
            }
          }
          case 3 -> {
            ((ObjectNode) list.get(at)).withArray("args").add(text);
            edits.add(spec -> spec.getContainers().get(at).getArgs().add(text));
          }
          case 4 -> {
            ((ObjectNode) list.get(at)).put("image", text);
            edits.add(
                spec ->
                    spec.getContainers()
                        .set(at, spec.getContainers().get(at).edit().withImage(text).build()));
          }
          default -> {
            ((ObjectNode) list.get(at)).remove("image");
            edits.add(spec -> spec.getContainers().get(at).setImage(null));
          }
        }
      }
      Webhook webhook =
          Webhooks.mutating(
              "m",
              Pod.class,
              (object, old) -> edits.forEach(edit -> edit.accept(object.getSpec())));

      assertThat(mutated(webhook, pod)).as("seed %s", seed).isEqualTo(expected);
      assertThat(patchOf(webhook, pod).findValuesAsText("path"))
          .as("seed %s", seed)
          .allMatch(path -> path.startsWith("/spec/containers/"))
          .matches(paths -> paths.isEmpty() == expected.equals(pod));
    }
  }

  @Test
  void fieldsThatAClassDropsFollowElementsThatLookAlikeOrAreRenamed() {
    for (int seed = 0; seed < 400; seed++) {
      Random random = new Random(seed);
      ObjectNode object =
          (ObjectNode)
              json("{'apiVersion':'v1','kind':'Pod','part':{'tags':['z','a','z'],'other':1}}");
      List<ObjectNode> items = new ArrayList<>();
      for (int i = random.nextInt(6); i >= 0; i--) {
        items.add(element(random, "c" + random.nextInt(2)).put("hidden", i));
        object.withArray("/part/items").add(items.get(items.size() - 1).deepCopy());
      }
      long order = random.nextLong();
      int kept = 1 + random.nextInt(items.size());
      Collections.shuffle(items, new Random(order));
      items.get(0).put("name", "renamed");
      ObjectNode expected = object.deepCopy();
      expected
          .withArray("/part/items")
          .removeAll()
          .addAll(items.subList(0, kept))
          .insertObject(0)
          .put("name", "first");
      Consumer<Lean> edit =
          part -> {
            Collections.shuffle(part.items, new Random(order));
            part.items.get(0).name = "renamed";
            part.items.subList(kept, part.items.size()).clear();
            part.items.add(0, new Lean());
            part.items.get(0).name = "first";
          };

      assertThat(
              mutated(
                  Webhooks.editing(
                      "e",
                      Pod.class,
                      (draft, old, context) -> draft.edit(Lean.class, edit, "part")),
                  object))
          .as("seed %s", seed)
          .isEqualTo(expected);
    }
  }

  @Test
  void anElementThatMovesToAnotherListKeepsItsForm() {
    String odd = "{'name':'a','args':[],'resources':{'limits':{'cpu':1}},'new':null}";
    Webhook webhook =
        Webhooks.mutating(
            "m",
            Pod.class,
            (pod, old) -> {
              Container first = pod.getSpec().getContainers().remove(0);
              pod.getSpec().getInitContainers().add(first);
            });

    JsonNode pod =
        mutated(
            webhook,
            json(
                "{'apiVersion':'v1','kind':'Pod','spec':{'containers':["
                    + odd
                    + ",{'name':'b'}]}}"));

    assertThat(pod.path("spec"))
        .isEqualTo(json("{'containers':[{'name':'b'}],'initContainers':[" + odd + "]}"));
  }

  @Test
  void aLongListGetsAPatchOfOnlyItsChanges() {
    ObjectNode pod =
        (ObjectNode) json("{'apiVersion':'v1','kind':'Pod','spec':{'containers':[{}]}}");
    ArrayNode args = pod.withArray("/spec/containers/0/args");
    IntStream.range(0, 100_000).forEach(i -> args.add("-" + i));
    Webhook editing =
        Webhooks.mutating(
            "m",
            Pod.class,
            (object, old) -> {
              List<String> list = object.getSpec().getContainers().get(0).getArgs();
              list.set(0, "first");
              list.remove(7);
              list.add("last");
            });
    Webhook reversing =
        Webhooks.mutating(
            "m",
            Pod.class,
            (object, old) ->
                Collections.reverse(object.getSpec().getContainers().get(0).getArgs()));

    assertThat(patchOf(editing, pod).findValuesAsText("op"))
        .containsExactly("replace", "remove", "add");
    assertThat(patchOf(reversing, pod).findValuesAsText("path"))
        .containsExactly("/spec/containers/0/args");
  }

  @Test
  void aPatchLeadsFromAnyValueToAnyOther() {
    for (int seed = 0; seed < 2000; seed++) {
      Random random = new Random(seed);
      ObjectNode before = (ObjectNode) json("{'apiVersion':'v1','kind':'Pod'}");
      before.set("value", value(random, 3));
      ObjectNode after = before.deepCopy().set("value", value(random, 3));
      Webhook webhook =
          Webhooks.editing("e", Pod.class, (draft, old, context) -> draft.json().setAll(after));

      assertThat(mutated(webhook, before)).as("seed %s", seed).isEqualTo(after);
    }
  }

  @Test
  void aKeyThatLooksLikeAnEscapeIsEscaped() {
    assertThat(Patch.between(json("{'~1/':1}"), json("{}")))
        .isEqualTo(json("[{'op':'remove','path':'/~01~1'}]"));
  }

  private static JsonNode value(Random random, int depth) {
    int type = depth == 0 ? 0 : random.nextInt(4);
    if (type == 0) {
      return json(List.of("1", "2", "'a'", "null").get(random.nextInt(4)));
    }
    ObjectNode object = (ObjectNode) json("{}");
    ArrayNode list = object.arrayNode();
    for (int i = random.nextInt(6); i > 0; i--) {
      JsonNode child = value(random, depth - 1);
      list.add(child);
      object.set(List.of("a", "a/b", "c~d", "").get(random.nextInt(4)), child);
    }
    return type == 1 ? object : list;
  }

  private static ObjectNode element(Random random, String name) {
    ObjectNode element = (ObjectNode) json("{'name':'" + name + "','image':'i'}");
    ODDITIES.stream()
        .filter(each -> random.nextInt(3) == 0)
        .forEach(each -> element.setAll((ObjectNode) json(each)));
    return element;
  }
}
