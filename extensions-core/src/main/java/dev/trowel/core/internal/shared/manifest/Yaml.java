package dev.trowel.core.internal.shared.manifest;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * Reads YAML or JSON that holds one mapping, such as a kubeconfig or a chart's values. Empty input
 * gives an empty mapping. Bad input raises an {@link IllegalArgumentException} that starts with the
 * name of its source. For a stream of Kubernetes objects, use {@link ManifestReader}.
 */
public final class Yaml {
  private Yaml() {}

  /**
   * The mapping as kubectl and other Go programs read it; see {@link Manifest#json()}.
   *
   * @param source what messages call the text
   */
  public static ObjectNode object(String source, String text) {
    return object(source, text.getBytes(UTF_8));
  }

  /** As {@link #object(String, String)}, for the bytes of a file. */
  public static ObjectNode object(String source, byte[] bytes) {
    return document(source, bytes).json();
  }

  /**
   * The mapping of a file that configures Trowel itself. A key without a value is left out, and a
   * key that is repeated with different values is refused.
   *
   * @param isText says which unquoted numbers and booleans keep their spelling and become text
   */
  public static ObjectNode settings(Path file, BiPredicate<List<String>, Unquoted> isText) {
    List<Manifest> documents = new ArrayList<>();
    ManifestReader.readFile(file, Documents.Lists.KEPT, documents::add);
    return settings(only(file.toString(), documents), isText);
  }

  /** As {@link #settings(Path, BiPredicate)}, for the bytes of a file. */
  public static ObjectNode settings(
      String source, byte[] bytes, BiPredicate<List<String>, Unquoted> isText) {
    return settings(document(source, bytes), isText);
  }

  private static ObjectNode settings(
      Manifest document, BiPredicate<List<String>, Unquoted> isText) {
    return document.strictJson(
        (path, scalar) -> !scalar.value().isNull() && isText.test(path, scalar));
  }

  private static Manifest document(String source, byte[] bytes) {
    List<Manifest> documents = new ArrayList<>();
    ManifestReader.parse(
        source, new ByteArrayInputStream(bytes), Documents.Lists.KEPT, documents::add);
    return only(source, documents);
  }

  private static Manifest only(String source, List<Manifest> documents) {
    checkArgument(
        documents.size() <= 1, "%s: must have one document, but has %s", source, documents.size());
    return documents.isEmpty() ? new Manifest(source, Json.object()) : documents.get(0);
  }
}
