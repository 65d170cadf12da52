package dev.trowel.webhook.edit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.kinds.OperatingSystemConfig.Inline;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class EditsTest {
  @Test
  void aNewFlagJoinsTheOthersWhereverTheyAre() {
    Container inArgs = container(List.of("server"), List.of("--v=2"));
    Container inCommand = container(List.of("server", "--v=2"), List.of());
    Container bare = container(List.of("server"), null);

    List.of(inArgs, inCommand, bare).forEach(it -> Flags.of(it).set("--a", "b"));

    assertThat(inArgs).isEqualTo(container(List.of("server"), List.of("--v=2", "--a=b")));
    assertThat(inCommand).isEqualTo(container(List.of("server", "--v=2", "--a=b"), List.of()));
    assertThat(bare).isEqualTo(container(List.of("server"), List.of("--a=b")));
  }

  @Test
  void everyOccurrenceOfAFlagIsSetOrRemovedAndNoLongerName() {
    Container container =
        container(List.of("server", "--a=1", "--b"), List.of("--b=1", "--a=2", "--ab=3", "--b=2"));
    assertThat(Flags.of(container).get("--a")).contains("2");

    Flags.of(container).set("--a", "x").remove("--b");

    assertThat(container)
        .isEqualTo(container(List.of("server", "--a=x"), List.of("--a=x", "--ab=3")));
    assertThatThrownBy(() -> Flags.of(container).set("--a=", "x")).hasMessageContaining("no \"=\"");
  }

  @Test
  void aFlagsListGainsAnElementOnceAndLosesEveryOccurrence() {
    List<String> words = new ArrayList<>(List.of("--a=x,y,x", "--b=", "--c=z"));

    Flags.of(words)
        .addToList("--a", "y")
        .removeFromList("--a", "x")
        .addToList("--b", "v")
        .removeFromList("--c", "z")
        .addToList("--d", "w");

    assertThat(words).containsExactly("--a=y", "--b=v", "--c=", "--d=w");
  }

  @Test
  void anElementWithAKeyReplacesTheOtherValuesOfThatKey() {
    List<String> words =
        new ArrayList<>(
            List.of(
                "--gates=A=false,AB=false",
                "--gates=A=true,A=false",
                "--taints=a=b:NoSchedule,a=b:NoExecute"));

    Flags.of(words).addToList("--gates", "A=true").addToList("--taints", "a=c:NoExecute");

    assertThat(words)
        .containsExactly(
            "--gates=A=true,AB=false",
            "--gates=A=true,A=true",
            "--taints=a=b:NoSchedule,a=c:NoExecute");
  }

  @Test
  void itemsKeepTheirPlacesAndNewOnesGoLast() {
    Container container = new Container();
    container.setEnv(List.of(env("A", "1"), env("B", "1"), env("A", "2"), env("B", "2")));

    Items.env(container)
        .put(env("A", "3"))
        .remove("B")
        .putIfAbsent(env("A", "4"))
        .putIfAbsent(env("C", "5"));

    assertThat(container.getEnv()).containsExactly(env("A", "3"), env("A", "2"), env("C", "5"));
    assertThatThrownBy(() -> Items.env(container).get("D"))
        .hasMessage("no variable is named \"D\"; there are [A, A, C]");
  }

  @Test
  void anAutoscalerGetsAResourcePolicyOnlyWhenItHasSomethingToHold() {
    ObjectNode vpa = Json.object();
    Items.containerPolicies(vpa).remove("a");
    assertThat(vpa.toString()).isEqualTo("{}");

    Items.containerPolicies(vpa).put(Json.object().put("containerName", "a"));

    assertThat(vpa.at("/spec/resourcePolicy/containerPolicies/0/containerName").asText())
        .isEqualTo("a");
  }

  @Test
  void bytesThatAreNotUtf8SurviveAsTextAndAsPlainContent() {
    byte[] bytes = {
      'a', (byte) 0xfc, (byte) 0xf0, (byte) 0x90, (byte) 0x82, (byte) 0x80, (byte) 0xc3
    };

    assertThat(FileContents.decode(FileContents.encode(bytes, ""))).isEqualTo(bytes);
    String text = FileContents.text(FileContents.encode(bytes, "b64"));
    assertThat(FileContents.decode(FileContents.file("/a", 0644, text).content().inline()))
        .isEqualTo(bytes);
  }

  @Test
  void contentIsPlainOrPaddedBase64() {
    assertThat(FileContents.encode("é".getBytes(UTF_8), "b64"))
        .isEqualTo(new Inline("b64", "w6k="));
    assertThat(FileContents.text(new Inline("b64", "w6\r\nk=\n"))).isEqualTo("é");
    assertThat(FileContents.text(new Inline("", "w6k="))).isEqualTo("w6k=");
    for (Inline bad :
        List.of(new Inline("b64", "w6k"), new Inline("b64", "w6_="), new Inline("gzip", ""))) {
      assertThatThrownBy(() -> FileContents.decode(bad)).isInstanceOf(ExtensionException.class);
    }
  }

  private static Container container(List<String> command, List<String> args) {
    Container container = new Container();
    container.setCommand(command);
    container.setArgs(args);
    return container;
  }

  private static EnvVar env(String name, String value) {
    return new EnvVar(name, value, null);
  }
}
