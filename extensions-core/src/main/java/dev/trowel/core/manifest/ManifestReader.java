package dev.trowel.core.manifest;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.MoreFiles;
import dev.trowel.core.error.Failure;
import dev.trowel.core.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Reads every object in YAML or JSON: many documents, lists, anchors and merge keys. Input that
 * cannot be read raises a {@link BadManifestException}, which quotes no value, since a file may
 * hold Secrets.
 */
public final class ManifestReader {
  private ManifestReader() {}

  /**
   * Reads a file; the {@code .yaml}, {@code .yml} and {@code .json} files of a directory; or, for
   * {@code -}, a stream.
   */
  public static void read(String argument, InputStream standardInput, Consumer<Manifest> sink) {
    if (argument.equals("-")) {
      parse("standard input", standardInput, sink);
      return;
    }
    try {
      for (Path file : filesAt(Path.of(argument))) {
        if (Files.size(file) > Text.MAX_FILE_BYTES) {
          throw Text.tooLarge(file.toString());
        }
        try (InputStream input = Files.newInputStream(file)) {
          parse(file.toString(), input, sink);
        }
      }
    } catch (NoSuchFileException e) {
      throw new BadManifestException(String.valueOf(e.getFile()), "no such file or directory");
    } catch (IOException e) {
      throw new BadManifestException(argument, Failure.messageOf(e));
    }
  }

  /**
   * Reads a stream, and leaves it open. As with kubectl, it is JSON for as long as JSON objects
   * follow one another, and YAML from there on.
   *
   * @param source what messages call it; it has no other effect
   */
  public static void parse(String source, InputStream input, Consumer<Manifest> sink) {
    Text text = new Text(source, input);
    Consumer<Manifest> metered =
        manifest -> {
          text.objectEnded();
          sink.accept(manifest);
        };
    int document = 0;
    int line = 1;
    try {
      while (JsonEvents.comeNextIn(text)) {
        JsonEvents json = new JsonEvents(text);
        new Documents(json, source, document++, line, metered).readAll();
        line += json.finish();
      }
      new Documents(YamlTokens.parser(text), source, document, line, metered).readAll();
    } catch (MarkedYamlEngineException e) {
      int firstLine = line;
      throw new BadManifestException(
          source
              + e.getProblemMark()
                  .map(
                      mark ->
                          ", line %d, column %d"
                              .formatted(firstLine + mark.getLine(), mark.getColumn() + 1))
                  .orElse(""),
          "not valid YAML or JSON: " + e.getProblem());
    } catch (YamlEngineException | IOException e) {
      throw new BadManifestException(
          source,
          e instanceof CharacterCodingException || e.getCause() instanceof CharacterCodingException
              ? "is not UTF-8; save it in that encoding"
              : Failure.messageOf(e));
    }
  }

  /**
   * The one document of a settings file, which may be empty. A file that cannot be read raises an
   * {@link IllegalArgumentException}.
   *
   * @param reader calls {@link #read} or {@link #parse}
   * @param isText see {@link Manifest#json}
   */
  public static ObjectNode single(
      String source,
      Consumer<Consumer<Manifest>> reader,
      BiPredicate<List<String>, Unquoted> isText) {
    List<Manifest> documents = new ArrayList<>();
    reader.accept(documents::add);
    checkArgument(
        documents.size() <= 1, "%s: must have one document, but has %s", source, documents.size());
    return documents.isEmpty() ? Json.object() : documents.get(0).json(isText);
  }

  private static List<Path> filesAt(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    return MoreFiles.listFiles(path).stream()
        .filter(
            file ->
                file.getFileName().toString().matches("(?i)[^.].*\\.(yaml|yml|json)")
                    && !Files.isDirectory(file))
        .sorted()
        .toList();
  }
}
