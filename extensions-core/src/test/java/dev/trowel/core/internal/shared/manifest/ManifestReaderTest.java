package dev.trowel.core.internal.shared.manifest;

import static dev.trowel.core.model.Manifests.yaml;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.management.ThreadMXBean;
import dev.trowel.core.internal.shared.selector.LabelSelectors;
import dev.trowel.core.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestReaderTest {
  private static final String TWO =
      """
      ---
      # a comment --- with dashes
      ---
      kind: A
      text: |
        ---
        Zürich
      ---
      {"kind": "B", "url": "a\\/b"}
      """;

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileSavedOnWindowsReadsLikeACleanOne(String encoding) {
    byte[] saved =
        ("\uFEFF\n\n" + TWO.strip()).replace("\n", "\r\n").getBytes(Charset.forName(encoding));

    assertThat(trees(read(saved)))
        .isEqualTo(trees(read(TWO)))
        .containsExactly(yaml("{kind: A, text: \"---\\nZürich\\n\"}"), yaml("{kind: B, url: a/b}"));
  }

  @Test
  void aJsonFileMayHaveTabsAByteOrderMarkAndSeveralObjects() {
    String json =
        """
        {
        \t"kind":\t"List",
        \t"items": [
        \t\t{"kind": "A",\t"emoji": "\\ud83d\\ude00"}
        \t]
        }
        {"kind": "B", "<<": [1.30, true, null, "no"]}
        """;

    List<Manifest> manifests = read("in.json", ("\uFEFF" + json).getBytes(UTF_8));

    assertThat(trees(manifests))
        .containsExactly(
            Json.object().put("kind", "A").put("emoji", "😀"),
            yaml("{kind: B, '<<': [1.3, true, null, 'no']}"));
    assertThat(manifests)
        .extracting(Manifest::origin)
        .containsExactly("in.json, document 1, line 4", "in.json, document 2, line 7");
    assertThatThrownBy(() -> read("in.json", "{\n\"a\": \"hunter22}".getBytes(UTF_8)))
        .hasMessageStartingWith("in.json, line 2")
        .hasMessageNotContaining("hunter22");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{apiVersion: v1, items: [{apiVersion: g/v1, kind: Thing}, null], kind: List}",
        "{apiVersion: g/v1, kind: ThingList, items: [{}]}",
        "{apiVersion: g/v1, items: [{}], kind: ThingList}",
        "{kind: List, items: [{kind: List, items: [{apiVersion: g/v1, kind: Thing}]}]}",
        "{items: [{items: [{apiVersion: g/v1, items: [{}], kind: ThingList}], kind: List}], kind:"
            + " List}",
        "{kind: List, items: [{kind: List}, {apiVersion: g/v1, items: [1], kind: Thing}]}",
        "{all: &all [{apiVersion: g/v1, kind: Thing}], kind: List, items: *all}",
        "{apiVersion: g/v1, kind: ThingList, metadata: {name: a}, items: [{}]}",
        "{apiVersion: g/v1, kind: Thing, items: [{kind: Inner}]}"
      })
  void listsAreUnwrappedAndLendTheirType(String text) {
    assertThat(read(text))
        .extracting(Manifest::group, Manifest::kind)
        .containsExactly(tuple("g", "Thing"));
  }

  @Test
  void unquotedScalarsAreTypedAsByKubectlOrKeepTheirSpelling() {
    Manifest manifest =
        read("{a: 1.30, b: [0755, 0x1f, 1_000], c: yes, d: '1.30', e: !!str 5, f: ~, g: 1.30.2, h:"
                + " 220000+0100}")
            .get(0);

    assertThat(manifest.json())
        .isEqualTo(
            yaml(
                "{a: 1.3, b: [493, 31, 1000], c: true, d: '1.30', e: '5', f: null, g: 1.30.2, h:"
                    + " 220000+0100}"));
    assertThat(
            manifest
                .json((path, scalar) -> path.equals(List.of("a")) || path.equals(List.of("b", "0")))
                .retain("a", "b"))
        .isEqualTo(yaml("{a: '1.30', b: ['0755', 31, 1000]}"));
  }

  @Test
  void oneMappingIsReadAsByKubectlAndAsSettingsMoreStrictly() {
    String text = "{kind: List, items: [{kind: A}], empty: , mode: 0644, on: 2.0, a: 1, a: 2}";

    assertThat(Yaml.object("in", text))
        .hasToString(
            "{'kind':'List','items':[{'kind':'A'}],'empty':null,'mode':420,'true':2,'a':2}"
                .replace('\'', '"'));
    assertThat(Yaml.object("in", "# nothing")).isEmpty();
    assertThatThrownBy(() -> Yaml.object("in", "a: 1\n---\na: 2"))
        .hasMessage("in: must have one document, but has 2");
    assertThat(Yaml.settings("in", "{empty: , v: 1.30}".getBytes(UTF_8), (path, scalar) -> true))
        .isEqualTo(yaml("v: '1.30'"));
    assertThatThrownBy(() -> Yaml.settings("in", text.getBytes(UTF_8), (path, scalar) -> true))
        .hasMessageEndingWith("a: appears twice, with different values");
  }

  @Test
  void anchorsAndMergeKeysAreResolved() {
    assertThat(trees(read("{base: &b {p: 1, q: &one 1}, own: {<<: *b, p: 2}, copy: *one}")))
        .containsExactly(yaml("{base: {p: 1, q: 1}, own: {p: 2, q: 1}, copy: 1}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "kind: A\\n---\\npassword: \"hunter22 | in.yaml, line 3",
        "kind: A\\n"
            + "kind: B | in.yaml, document 1, line 2: the key \"kind\" appears twice; is a ---"
            + " missing",
        "kind: A\\n---\\nhunter22 | document 2, line 3: expected a Kubernetes object",
        "{kind: List, items: {kind: A}} | items: must be one list",
        "{kind: List, items: [{kind: List, items: [hunter22]}]} | line 1, items[0]: expected a",
        "{kind: List, items: [], items: []} | the key \"items\" appears twice",
        "{kind: List, items: [{kind: A, kind: B}]} | kind: appears twice",
        "a: {<<: hunter22} | << must be followed by a map",
        "a:\\n"
            + "\tb: hunter22 | line 2, column 1: not valid YAML or JSON: a line is indented with a"
            + " tab",
        "a:\\n"
            + "  b: 'x'\\n"
            + "  \tc: 1 | line 3, column 3: not valid YAML or JSON: a line is indented with",
        "a: *b | the alias *b has no anchor",
        "a: &b [*b] | the alias *b has no anchor"
      })
  void badInputNamesThePlaceAndQuotesNoValue(String text, String message) {
    assertThatThrownBy(() -> read(text.replace("\\n", "\n")))
        .isInstanceOf(BadManifestException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter22");
  }

  @Test
  void inputPastALimitIsRefused() {
    String laughs =
        "a0: &a0 [x, x]\n"
            + IntStream.range(1, 60)
                .mapToObj(i -> "a%d: &a%<d [*a%d, *a%<d]\n".formatted(i, i - 1))
                .collect(joining());
    String tower =
        "a0: &a0 [x]\n"
            + IntStream.range(1, 300)
                .mapToObj(i -> "a%d: &a%<d [*a%d]\n".formatted(i, i - 1))
                .collect(joining());

    assertThatThrownBy(() -> read("a: " + "[".repeat(100_000))).hasMessageContaining("200 levels");
    assertThatThrownBy(() -> read(tower)).hasMessageContaining("200 levels");
    assertThatThrownBy(() -> read(laughs)).hasMessageContaining("1000000 values");
    assertThatThrownBy(() -> read("a: " + "word ".repeat(4_000_000)))
        .hasMessageContaining("16 MiB");
    assertThatThrownBy(() -> read("a: Zürich".getBytes(StandardCharsets.ISO_8859_1)))
        .hasMessageContaining("is not UTF-8");
  }

  @Test
  void mergeKeysAndAliasesCountTowardsTheLimits() {
    String large = "x".repeat(100_000);

    assertThatThrownBy(() -> read("{<<: ".repeat(5000) + "{}" + "}".repeat(5000)))
        .hasMessageContaining("200 levels");
    assertThatThrownBy(() -> read("{kind: List, items: [".repeat(5000)))
        .hasMessageContaining("200 levels");
    for (String anchored : List.of(large, "{? " + large + " : 1}")) {
      assertThatThrownBy(() -> read("a: &a " + anchored + "\nb: [" + "*a,".repeat(5000) + "]"))
          .hasMessageContaining("16 MiB for one object, with its aliases expanded");
    }
    assertThatThrownBy(
            () ->
                read(
                    "kind: List\na: &a "
                        + large
                        + "\nitems:\n"
                        + "- {kind: A, b: *a}\n".repeat(5000)))
        .hasMessageContaining("128 MiB");
  }

  /** Memory that is allocated stands in for time, which a test cannot measure reliably. */
  @ParameterizedTest
  @ValueSource(strings = {"a: ", "a: \"", "a: |\n  ", "# ", "{\"a\": \""})
  void anEndlessScalarIsRefusedWithoutBeingCopiedAgainAndAgain(String start) {
    byte[] bytes = (start + "x".repeat(20 << 20)).getBytes(UTF_8);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();

    assertThatThrownBy(() -> read(bytes)).hasMessageContaining("16 MiB");
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(1L << 30);
  }

  @Test
  void theLimitIsForEachObjectAndLongTextSurvivesThePieces() {
    String emojis = "x" + "😀".repeat(2_300_000);
    String json = "{\"kind\": \"A\", \"text\": \"" + emojis + "\"}\n";

    assertThat(trees(read(json + "---\n" + json + "---\n " + json)))
        .map(tree -> tree.path("text").asText().equals(emojis))
        .containsExactly(true, true, true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"in.json", "in.yaml", "standard input"})
  void neitherTheNameNorHowTheBytesArriveChangesTheResult(String name) {
    String controls = "a\u0080\u0085 \u009f\u007f\uFEFF";
    String json = "{\n\t\"kind\": \"A\", \"note\": \"" + controls + "\"\n}";
    byte[] bytes =
        (json + "\uFEFF" + json + "\n\uFEFF" + json + " # a comment\n---\n{\"kind\": B}\n")
            .getBytes(UTF_8);
    List<Manifest> piped = new ArrayList<>();
    ManifestReader.parse(
        name,
        new ByteArrayInputStream(bytes) {
          @Override
          public synchronized int read(byte[] target, int offset, int length) {
            return super.read(target, offset, Math.min(length, 5));
          }
        },
        piped::add);

    ObjectNode first = Json.object().put("kind", "A").put("note", controls);
    assertThat(trees(read(name, bytes)))
        .isEqualTo(trees(piped))
        .containsExactly(first, first, first, yaml("kind: B"));
    assertThat(piped.get(3).origin()).isEqualTo(name + ", document 4, line 10");
    assertThat(trees(read(name, "{\"kind\": B}".getBytes(UTF_8)))).containsExactly(yaml("kind: B"));
    assertThatThrownBy(() -> read(name, (json + "\n---\na: ]").getBytes(UTF_8)))
        .hasMessageStartingWith(name + ", line 5, column 4");
  }

  @Test
  void aTabSeparatesLikeASpaceAndStaysInsideAValue() {
    String text =
        """
        plain:\tone\ttwo\t# a comment
        quoted: \t\t'a:\tb'\t
        'key'\t: &anchor\t1
        nested:\t
          'inner'\t: [1,\t\t2]\t
          flow: {
        \t\t"deep":\t\ttrue
        \t\t}
        block:\t|
          a:\tb
          \tc
        """;

    assertThat(trees(read(text)))
        .containsExactly(
            yaml("{key: 1, nested: {inner: [1, 2], flow: {deep: true}}}")
                .put("plain", "one\ttwo")
                .put("quoted", "a:\tb")
                .put("block", "a:\tb\n\tc\n"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"---\n\uFEFF", "\uFEFF---\n", "---\r\n\uFEFF# a comment\r\n"})
  void aLaterDocumentMayHaveAByteOrderMark(String joint) {
    assertThat(trees(read("kind: A\n" + joint + "kind: B\nnote: 'a\uFEFF'")))
        .containsExactly(yaml("kind: A"), yaml("kind: B").put("note", "a\uFEFF"));
  }

  @Test
  void aRepeatedKeyIsAFaultOnlyInAnObjectThatIsAskedForAndIfItsValuesDiffer() {
    List<Manifest> manifests =
        read(
            """
            kind: List
            items:
            - {kind: A, spec: &spec {a: 1, a: 2, a: 2}}
            - {kind: B, kind: B, spec: {a: [1], a: [1]}}
            - {kind: C, copy: *spec}
            """);

    assertThat(manifests).extracting(Manifest::kind).containsExactly("A", "B", "C");
    assertThat(trees(manifests.subList(1, 2))).containsExactly(yaml("{kind: B, spec: {a: [1]}}"));
    assertThatThrownBy(() -> trees(manifests.subList(2, 3)))
        .hasMessage("in.yaml, document 1, line 3: copy.a: appears twice, with different values");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{kind: AccessList, metadata: {name: a}, spec: {}}",
        "{items: [{a: 1}], kind: Menu}"
      })
  void anObjectThatOnlyLooksLikeAListIsKept(String object) {
    assertThat(trees(read(object + "\n---\n{kind: List, items: [" + object + "]}")))
        .containsExactly(yaml(object), yaml(object));
  }

  @Test
  void aDirectoryGivesItsManifestsInOrderOfName(@TempDir Path directory) throws IOException {
    for (String name : List.of("b.json", "a.YML", "notes.txt", ".hidden.yaml")) {
      Files.writeString(directory.resolve(name), Json.text(Map.of("kind", name)));
    }
    List<String> kinds = new ArrayList<>();

    ManifestReader.read(
        directory.toString(),
        InputStream.nullInputStream(),
        manifest -> kinds.add(manifest.kind()));

    assertThat(kinds).containsExactly("a.YML", "b.json");
    assertThatThrownBy(
            () -> ManifestReader.read("absent.yaml", InputStream.nullInputStream(), manifest -> {}))
        .hasMessage("absent.yaml: no such file or directory");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'' | true",
        "a=1 | true",
        "a == 2 | false",
        "a!=2,b | true",
        "c!=2 | true",
        "!a | false",
        "!c, b= | true",
        "a in (1, 2),b notin (x) | true",
        "c in (1) | false",
        "a>0,a < 2 | true",
        "a>1 | false",
        "b<1 | false",
        "a=1, | error",
        "a=(1) | error",
        "a in 1 | error"
      })
  void selectorsMatchAsInKubernetes(String selector, String expected) {
    if (expected.equals("error")) {
      assertThatThrownBy(() -> LabelSelectors.parse(selector))
          .hasMessageContaining("is not a label selector");
    } else {
      assertThat(LabelSelectors.parse(selector).test(Map.of("a", "1", "b", "")))
          .isEqualTo(Boolean.parseBoolean(expected));
    }
  }

  private static List<ObjectNode> trees(List<Manifest> manifests) {
    return manifests.stream()
        .map(manifest -> manifest.strictJson((path, scalar) -> false))
        .toList();
  }

  private static List<Manifest> read(String text) {
    return read(text.getBytes(UTF_8));
  }

  private static List<Manifest> read(byte[] bytes) {
    return read("in.yaml", bytes);
  }

  private static List<Manifest> read(String name, byte[] bytes) {
    List<Manifest> manifests = new ArrayList<>();
    ManifestReader.parse(name, new ByteArrayInputStream(bytes), manifests::add);
    return manifests;
  }
}
