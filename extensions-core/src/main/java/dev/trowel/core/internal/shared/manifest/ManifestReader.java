package dev.trowel.core.internal.shared.manifest;

import com.google.common.io.MoreFiles;
import dev.trowel.core.internal.shared.error.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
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
      filesAt(Path.of(argument)).forEach(file -> readFile(file, Documents.Lists.UNWRAPPED, sink));
    } catch (IOException e) {
      throw new BadManifestException(argument, Failure.messageOf(e));
    }
  }

  static void readFile(Path file, Documents.Lists lists, Consumer<Manifest> sink) {
    try (InputStream input = Files.newInputStream(file)) {
      if (Files.size(file) > Text.MAX_FILE_BYTES) {
        throw Text.tooLarge(file.toString());
      }
      parse(file.toString(), input, lists, sink);
    } catch (NoSuchFileException e) {
      throw new BadManifestException(String.valueOf(e.getFile()), "no such file or directory");
    } catch (IOException e) {
      throw new BadManifestException(file.toString(), Failure.messageOf(e));
    }
  }

  /**
   * Reads a stream, and leaves it open. As with kubectl, it is JSON for as long as JSON objects
   * follow one another, and YAML from there on.
   *
   * @param source what messages call it; it has no other effect
   */
  public static void parse(String source, InputStream input, Consumer<Manifest> sink) {
    parse(source, input, Documents.Lists.UNWRAPPED, sink);
  }

  static void parse(
      String source, InputStream input, Documents.Lists lists, Consumer<Manifest> sink) {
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
        new Documents(json, source, document++, line, lists, metered).readAll();
        line += json.finish();
      }
      new Documents(YamlTokens.parser(text), source, document, line, lists, metered).readAll();
    } catch (MarkedYamlEngineException e) {
      String place = source;
      if (e.getProblemMark().isPresent()) {
        var mark = e.getProblemMark().get();
        place += ", line %d, column %d".formatted(line + mark.getLine(), mark.getColumn() + 1);
      }
      throw new BadManifestException(place, "not valid YAML or JSON: " + e.getProblem());
    } catch (YamlEngineException | IOException e) {
      throw new BadManifestException(
          source,
          e instanceof CharacterCodingException || e.getCause() instanceof CharacterCodingException
              ? "is not UTF-8; save it in that encoding"
              : Failure.messageOf(e));
    }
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
