package dev.trowel.components.managed;

import static java.util.Objects.requireNonNullElse;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.manifest.Manifest;
import dev.trowel.core.internal.shared.manifest.ManifestReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the objects of a file on the class path. */
final class YamlFiles {
  /**
   * Fields that hold only text, so that {@code version: 1.30} needs no quotes there, and an entry
   * without a value is empty text. A field is written as its kind and its path, with a space
   * between the steps.
   */
  private static final Pattern TEXT =
      Pattern.compile(
          String.join(
              "|",
              "\\S+ metadata (name|namespace)",
              ".* (metadata (labels|annotations)|\\S*[sS]elector matchLabels|spec nodeSelector)"
                  + " \\S+",
              "(ConfigMap (data|binaryData)|Secret (data|stringData)|Service spec selector) \\S+",
              ".* (containers|initContainers) \\d+ (env \\d+ value|(args|command) \\d+)"));

  private YamlFiles() {}

  static List<Document> read(String resource) {
    ClassLoader loader =
        requireNonNullElse(
            Thread.currentThread().getContextClassLoader(), YamlFiles.class.getClassLoader());
    List<Document> documents = new ArrayList<>();
    try (InputStream input = loader.getResourceAsStream(resource.replaceFirst("^/", ""))) {
      if (input == null) {
        throw new ExtensionException(resource + ": no such file on the class path");
      }
      ManifestReader.parse(resource, input, manifest -> documents.add(documentOf(manifest)));
    } catch (IOException e) {
      throw new ExtensionException(resource + ": cannot be read", e);
    }
    return documents;
  }

  private static Document documentOf(Manifest manifest) {
    return Document.of(
        manifest.origin(),
        manifest.json(
            (path, scalar) ->
                TEXT.matcher(manifest.kind() + " " + String.join(" ", path)).matches()));
  }
}
