package dev.trowel.helm;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import dev.trowel.core.internal.shared.manifest.Yaml;
import dev.trowel.core.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** A chart's files, and what they say before any is rendered. Immutable. */
final class Chart {
  private static final Pattern ARCHIVE = Pattern.compile("((?:charts/[^/]+/)*charts/)[^/]+\\.tgz");
  private static final Pattern SUBCHART = Pattern.compile("(charts/[^/_.][^/]*/)Chart\\.yaml");
  private static final Pattern TEMPLATE_OR_VALUES =
      Pattern.compile("(charts/[^/]+/)*(templates/.*|values\\.yaml)");
  private static final Pattern HOOK = Pattern.compile("helm\\.sh/hook[\"']?\\s*[:\"]");

  private final String location;
  private final SortedMap<String, byte[]> files;
  private final String checksum;

  /** The files, with each packed subchart as if it were a folder. */
  private final SortedMap<String, byte[]> unpacked = new TreeMap<>();

  private final String name;
  private final Map<List<String>, String> images = new LinkedHashMap<>();

  Chart(String location, SortedMap<String, byte[]> own) throws IOException {
    this.location = location;
    for (Map.Entry<String, byte[]> file : own.entrySet()) {
      unpack(file.getKey(), file.getValue());
    }
    name = settings("Chart.yaml").path("name").asText("");
    checkArgument(!name.isEmpty(), "%s/Chart.yaml has no name", location);
    findImages("", List.of());
    unpacked.keySet().stream()
        .filter(file -> file.matches("(charts/[^/]+/)*values\\.schema\\.json"))
        .forEach(this::refuseRemoteSchemas);

    files = new TreeMap<>(own);
    files.put(
        Output.REPORT,
        Resources.toByteArray(Resources.getResource(Chart.class, "trowel-report.yaml")));
    Hasher hasher = Hashing.sha256().newHasher();
    files.forEach(
        (path, content) -> hasher.putString(path, UTF_8).putInt(content.length).putBytes(content));
    checksum = hasher.hash().toString();
  }

  String name() {
    return name;
  }

  /** What the engine gets, by path. */
  Map<String, byte[]> files() {
    return files;
  }

  String checksum() {
    return checksum;
  }

  /** The path in the values of each declared image, which ends in its name, and its default. */
  Map<List<String>, String> images() {
    return images;
  }

  /** The files that set the hook annotation. The engine does not tell what it has dropped. */
  List<String> filesWithHooks() {
    return unpacked.keySet().stream()
        .filter(file -> TEMPLATE_OR_VALUES.matcher(file).matches())
        .filter(file -> HOOK.matcher(text(file)).find())
        .toList();
  }

  /** Whether values, in JSON or YAML, have the hook annotation for a template to pass on. */
  static boolean mentionsHook(String values) {
    return HOOK.matcher(values).find();
  }

  /** Whether the chart's author wrote this text, so that it cannot have come from the values. */
  boolean contains(String text) {
    return unpacked.keySet().stream().anyMatch(file -> text(file).contains(text));
  }

  @Override
  public String toString() {
    return "the chart " + location;
  }

  private void unpack(String path, byte[] content) throws IOException {
    Matcher archive = ARCHIVE.matcher(path);
    if (!archive.matches()) {
      unpacked.put(path, content);
      return;
    }
    try (TarArchiveInputStream tar =
        new TarArchiveInputStream(new GZIPInputStream(new ByteArrayInputStream(content)))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        if (entry.isFile()) {
          unpack(archive.group(1) + entry.getName(), tar.readAllBytes());
        }
      }
    } catch (IOException e) {
      throw new IOException(path + " is not a packed chart: " + e.getMessage(), e);
    }
  }

  /** Subcharts come first, since their parent's defaults win. */
  private void findImages(String folder, List<String> scope) {
    for (String file : unpacked.keySet()) {
      Matcher subchart = SUBCHART.matcher(file.substring(Math.min(folder.length(), file.length())));
      if (file.startsWith(folder) && subchart.matches()) {
        for (String key : keysOf(settings(file).path("name").asText(), folder)) {
          findImages(folder + subchart.group(1), append(scope, key));
        }
      }
    }
    for (Map.Entry<String, JsonNode> field : settings(folder + "values.yaml").properties()) {
      boolean global = field.getKey().equals("global");
      findImages(field.getValue(), append(global ? List.of() : scope, field.getKey()));
    }
  }

  private void findImages(JsonNode value, List<String> path) {
    boolean declares = path.get(path.size() - 1).equals("images");
    for (Map.Entry<String, JsonNode> field : value.properties()) {
      if (declares && (field.getValue().isTextual() || field.getValue().isNull())) {
        images.put(append(path, field.getKey()), field.getValue().asText(""));
      } else {
        findImages(field.getValue(), append(path, field.getKey()));
      }
    }
  }

  /** The keys under which a parent's values reach a subchart: its aliases, or else its name. */
  private List<String> keysOf(String subchart, String parent) {
    List<String> keys =
        Stream.of("Chart.yaml", "requirements.yaml")
            .flatMap(file -> settings(parent + file).path("dependencies").valueStream())
            .filter(dependency -> dependency.path("name").asText().equals(subchart))
            .map(dependency -> dependency.path("alias").asText(subchart))
            .toList();
    return keys.isEmpty() ? List.of(subchart) : keys;
  }

  /** Helm would download such a schema in each render. */
  private void refuseRemoteSchemas(String file) {
    JsonNode schema = settings(file);
    List<String> own = new ArrayList<>(schema.findValuesAsText("$id"));
    own.replaceAll(id -> id.replaceFirst("#.*", ""));
    for (String reference : schema.findValuesAsText("$ref")) {
      checkArgument(
          !reference.matches("(?i)https?:.*") || own.contains(reference.replaceFirst("#.*", "")),
          "%s/%s refers to %s; copy that schema into the file, since rendering downloads nothing",
          location,
          file,
          reference);
    }
  }

  private JsonNode settings(String file) {
    byte[] content = unpacked.get(file);
    return content == null ? Json.object() : Yaml.object(location + "/" + file, content);
  }

  private String text(String file) {
    return new String(unpacked.getOrDefault(file, new byte[0]), UTF_8);
  }

  private static List<String> append(List<String> path, String key) {
    return ImmutableList.<String>builder().addAll(path).add(key).build();
  }
}
