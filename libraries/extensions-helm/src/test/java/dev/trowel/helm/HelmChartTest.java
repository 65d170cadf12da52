package dev.trowel.helm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

class HelmChartTest {
  private static final String SECRET = "hunter2";

  record Values(Integer replicas, String mode, List<String> zones) {}

  @Test
  void theReleaseAndTheVersionAreGardeners() throws Exception {
    Chart chart =
        Charts.withData(
            "{all: '{{ .Release.Name }} {{ .Release.Namespace }} {{ .Release.Revision }} {{"
                + " .Release.IsInstall }} {{ .Release.Service }} {{"
                + " .Capabilities.KubeVersion.Version }} {{ lookup \"v1\" \"Secret\" \"a\" \"b\" |"
                + " len }} {{ .Values.big }}'}");

    List<AnyObject> objects =
        helm(chart)
            .withReleaseName("other")
            .objects("garden", "v1.33.2-gke.1", Map.of("big", 1_000_000));

    assertThat(objects.get(0).field(String.class, "data", "all"))
        .contains("other garden 1 true Helm v1.33.2 0 1e+06");
  }

  @ParameterizedTest
  @CsvSource({"v1,Secret,a,b", "v1,Namespace,'',v1", "apps/v1,Deployment,a,''", "v1,Node,'',''"})
  void lookupFindsNothing(String version, String kind, String namespace, String name)
      throws Exception {
    String lookup = "{{ lookup \"%s\" \"%s\" \"%s\" \"%s\" | toJson }}";

    assertThat(data(Charts.withData(lookup.formatted(version, kind, namespace, name)), Map.of()))
        .isEqualTo(Json.object());
  }

  @Test
  void aRecordsNullKeepsADefaultAndAMapsNullRemovesIt() throws Exception {
    Chart chart =
        Charts.of(
            Map.of(
                "values.yaml",
                "{replicas: 1, mode: fast, zones: [a, b]}",
                "templates/map.yaml",
                Charts.HEAD + "data: {{ toJson .Values }}"));

    assertThat(data(chart, new Values(2, null, List.of("c"))).toString())
        .isEqualTo("{\"mode\":\"fast\",\"replicas\":2,\"zones\":[\"c\"]}");
    assertThat(data(chart, Collections.singletonMap("mode", null)).toString())
        .isEqualTo("{\"replicas\":1,\"zones\":[\"a\",\"b\"]}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{{ fail \"evaluated\" }}",
        "a,b=c[0].d\\",
        "no",
        "007",
        "null",
        " two\n---\n# Source: lines\r\n",
        "é😀\u0085\u2028\ufeff\177\0/"
      })
  void aTextReachesTheTemplateUnchanged(String text) throws Exception {
    JsonNode data =
        data(
            Charts.withData("{text: '{{ index .Values .Values.text | b64enc }}', own: é😀}"),
            Map.of("text", text, text, text));

    assertThat(new String(Base64.getDecoder().decode(data.path("text").asText()), UTF_8))
        .isEqualTo(text);
    assertThat(data.path("own").asText()).isEqualTo("é😀");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {{ nope }}                                  | map.yaml:4): function "nope" not defined
          {{ .Values.a.b }}                           | map.yaml:4: at <.Values.a.b>: nil pointer
          {{ required "a is needed" .Values.a }}      | map.yaml:4: a is needed
          {{ fail (print "bad: " .Values.key) }}      | map.yaml:4: the message is redacted
          {{ fail (b64enc .Values.key) }}             | map.yaml:4: the message is redacted
          {{ range .Values.key }}{{ end }}            | map.yaml:4: at <.Values.key>
          {{ tpl .Values.template . }}                | map.yaml:4: at <tpl .Values.template .>: error calling tpl
          {{ include .Values.key . }}                 | map.yaml:4: at <include .Values.key .>: error calling include
          {{ semverCompare .Values.key "1" }}         | error calling semverCompare
          {{ define "h" }}{{ .a.b }}{{ end }}{{ include "h" .Values }} | at <.a.b>: nil pointer
          {{ .Values.key }}: b: c                     | map.yaml gives invalid YAML (line 4 of the rendered document)
          *{{ .Values.key }}                          | map.yaml gives YAML that is not a Kubernetes object
          """)
  void anErrorNamesTheChartTheFileAndTheLineButNoValue(String template, String message) {
    ExtensionException error =
        failure(
            Charts.withData(template), Map.of("key", SECRET, "template", "{{ " + SECRET + " }}"));

    assertThat(error)
        .hasMessageContainingAll("charts/demo", "demo/templates/map.yaml", message)
        .hasMessageNotContainingAny(
            SECRET, Base64.getEncoder().encodeToString(SECRET.getBytes(UTF_8)))
        .hasNoCause();
    assertThat(error.codes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"type": "integer"}   | "hunter2"        | values.key: got string, want integer
          {"pattern": "^a"}     | "hunter2'\\nhunter2" | values.key: does not match pattern '^a'
          {"enum": ["a", "b"]}  | "hunter2"        | values.key: value must be one of 'a', 'b'
          {"format": "ipv4"}    | "1.1.1.hunter2"  | values.key: is not valid ipv4
          {"maximum": 9}        | 424              | values.key: the maximum is 9
          {"required": ["a"]}   | {"b": "hunter2"} | values.key: missing property 'a'
          {"anyOf": [{"type": "null"}, {"pattern": "^a"}]} | "hunter2" | values.key: got string, want null
          """)
  void aValueThatBreaksTheSchemaIsAConfigurationProblem(String rule, String value, String message) {
    String schema =
        "{\"$schema\": \"http://json-schema.org/draft-07/schema#\", \"properties\": {\"key\": %s}}";
    Chart chart = Charts.of(Map.of("values.schema.json", schema.formatted(rule)));

    ExtensionException error = failure(chart, Map.of("key", Json.read(value, JsonNode.class)));

    assertThat(error)
        .hasMessageContainingAll("charts/demo", message)
        .hasMessageNotContainingAny(SECRET, "424");
    assertThat(error.codes()).containsExactly(ErrorCode.CONFIGURATION_PROBLEM);
  }

  @Test
  void faultsOfTheChartItselfAreToldInFull() {
    Map.of(
            "{apiVersion: v2, name: demo, version: 1.0.0, kubeVersion: '<1.20'}",
            "requires kubeVersion",
            "{apiVersion: v2, name: demo, version: 1.0.0, dependencies: [{name: db, version: 1.0.0,"
                + " repository: 'http://127.0.0.1:1'}]}",
            "missing in charts/ directory: db",
            "{apiVersion: v2, name: demo}",
            "version is required")
        .forEach(
            (chart, message) ->
                assertThat(failure(Charts.of(Map.of("Chart.yaml", chart)), Map.of()))
                    .hasMessageContaining(message));
    assertThat(
            failure(
                Charts.of(Map.of("templates/a.yaml", "kind: Secret\napiVersion: v1")), Map.of()))
        .hasMessageContaining("demo/templates/a.yaml gives an object without metadata.name");
    assertThatThrownBy(
            () -> Charts.of(Map.of("values.schema.json", "{\"$ref\": \"http://127.0.0.1:1/a\"}")))
        .hasMessageContaining("rendering downloads nothing");
    assertThatThrownBy(() -> HelmChart.load("charts/absent"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("charts/absent/Chart.yaml is not on the class path");
  }

  @Test
  void anEmptyChartIsToldFromAnEngineThatGaveNothing() throws Exception {
    Chart empty = Charts.of(Map.of());

    assertThat(helm(empty).objects("default", "1.33", Map.of())).isEmpty();
    assertThatThrownBy(() -> Output.objects(empty, ""))
        .hasMessageContaining("not rendered completely");
  }

  @Test
  void imagesAreDeclaredByTheDefaultsOfChartsAndSubcharts() {
    Chart chart =
        Charts.of(
            Map.of(
                "Chart.yaml",
                    "{name: demo, dependencies: [{name: db, alias: one}, {name: db, alias: two}]}",
                "values.yaml", "images: {agent: none, absent: placeholder, pullPolicy: Always}",
                "charts/folder/Chart.yaml", "name: db",
                "charts/folder/values.yaml",
                    "{images: {db: none}, global: {images: {all: none}}}"));

    Images images =
        new Images(
            chart,
            name -> {
              if (name.equals("absent") || name.equals("pullPolicy")) {
                throw new IllegalArgumentException();
              }
              return name + ":1";
            });

    assertThat(images.values())
        .isEqualTo(
            json(
                """
                {"images": {"agent": "agent:1"}, "global": {"images": {"all": "all:1"}},
                 "one": {"images": {"db": "db:1"}}, "two": {"images": {"db": "db:1"}}}\
                """));
    images.refusePlaceholders(List.of(pod("agent:1")), Json.object());
    images.refusePlaceholders(
        List.of(pod("placeholder")), json("{\"images\": {\"absent\": \"placeholder\"}}"));
    assertThatThrownBy(() -> images.refusePlaceholders(List.of(pod("placeholder")), Json.object()))
        .hasMessageEndingWith(": images.absent");
  }

  @Test
  void aChartInAJarIsLoadedWithAWarningOfItsHooks(@TempDir Path directory) throws Exception {
    Path jar = directory.resolve("with space.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (Map.Entry<String, String> file :
          Map.of(
                  "charts/demo/Chart.yaml", "\ufeff" + Charts.CHART + "\r\n",
                  "charts/demo/templates/map.yaml", Charts.HEAD.replace("\n", "\r\n"),
                  "charts/demo/templates/hook.yaml",
                      Charts.HEAD.replace("demo", "hook, annotations: {helm.sh/hook: test}"),
                  "charts/demo-2/templates/other.yaml", Charts.HEAD.replace("demo", "other"))
              .entrySet()) {
        out.putNextEntry(new JarEntry(file.getKey()));
        out.write(file.getValue().getBytes(UTF_8));
      }
    }
    Logger logger = (Logger) LoggerFactory.getLogger(HelmChart.class);
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    logger.addAppender(log);
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    HelmChart chart;
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
      Thread.currentThread().setContextClassLoader(loader);
      chart = HelmChart.load("/charts/demo/");
    } finally {
      Thread.currentThread().setContextClassLoader(before);
      logger.detachAppender(log);
    }

    assertThat(chart.objects("default", "1.33.0", Map.of()))
        .map(AnyObject::name)
        .containsExactly("demo");
    assertThat(log.list)
        .singleElement()
        .asString()
        .contains("WARN", "charts/demo has hooks, in templates/hook.yaml.");
  }

  @Test
  void aHookThatOnlyTheValuesSetIsWarnedOfWithoutThem() throws Exception {
    String template = Charts.HEAD.replace("demo", "demo, annotations: {{ toJson .Values.notes }}");
    HelmChart chart = helm(Charts.of(Map.of("templates/map.yaml", template)));
    Logger logger = (Logger) LoggerFactory.getLogger(HelmChart.class);
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    logger.addAppender(log);
    try {
      assertThat(chart.objects("default", "1.33.0", Map.of("notes", Map.of("a", "b")))).hasSize(1);
      assertThat(log.list).isEmpty();

      Map<String, String> hook = Map.of("helm.sh/hook", "pre-install");
      assertThat(chart.objects("default", "1.33.0", Map.of("notes", hook))).isEmpty();
    } finally {
      logger.detachAppender(log);
    }

    assertThat(log.list)
        .singleElement()
        .asString()
        .contains("WARN", "mention helm.sh/hook")
        .doesNotContain("pre-install");
  }

  private static HelmChart helm(Chart chart) {
    return new HelmChart(chart, chart.name(), Engine.SHARED);
  }

  private static JsonNode data(Chart chart, Object values) throws InterruptedException {
    return helm(chart).objects("default", "1.33.0", values).get(0).json().path("data");
  }

  private static ExtensionException failure(Chart chart, Object values) {
    return catchThrowableOfType(ExtensionException.class, () -> data(chart, values));
  }

  private static AnyObject pod(String image) {
    return AnyObject.of(
        json("{\"spec\": {\"imagePullPolicy\": \"Always\", \"image\": \"%s\"}}".formatted(image)));
  }

  private static JsonNode json(String text) {
    return Json.read(text, JsonNode.class);
  }
}
