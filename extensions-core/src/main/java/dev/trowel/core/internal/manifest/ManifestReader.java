package dev.trowel.core.internal.manifest;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.io.MoreFiles;
import dev.trowel.core.internal.failure.Failure;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.internal.json.RawJson;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/**
 * Reads every object in YAML or JSON: many documents, lists, anchors and merge keys. Input that
 * cannot be read raises a {@link BadManifestException}, which quotes no value, since a file may
 * hold Secrets.
 */
public final class ManifestReader {
  private static final long MAX_FILE_BYTES = 1L << 30;
  private static final long MAX_OBJECT_BYTES = 16L << 20;

  private static final LoadSettings SETTINGS =
      LoadSettings.builder().setCodePointLimit(Integer.MAX_VALUE).setBufferSize(1 << 15).build();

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
        if (Files.size(file) > MAX_FILE_BYTES) {
          throw tooLarge(file.toString());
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
   * Reads a stream, and leaves it open.
   *
   * @param source what messages call it. If that ends in {@code .json} it is read as JSON, and
   *     otherwise as YAML, which covers the JSON that kubectl prints.
   */
  public static void parse(String source, InputStream input, Consumer<Manifest> sink) {
    Metered metered = new Metered(source, input);
    try {
      boolean json = source.toLowerCase(Locale.ROOT).endsWith(".json");
      new Documents(
              json
                  ? new JsonEvents(metered)
                  : new ParserImpl(
                      SETTINGS, new StreamReader(SETTINGS, new YamlUnicodeReader(metered))),
              source,
              manifest -> {
                metered.objectEnded();
                sink.accept(manifest);
              })
          .readAll();
    } catch (MarkedYamlEngineException e) {
      throw new BadManifestException(
          source
              + e.getProblemMark()
                  .map(
                      mark ->
                          ", line %d, column %d"
                              .formatted(mark.getLine() + 1, mark.getColumn() + 1))
                  .orElse(""),
          "not valid YAML or JSON: " + e.getProblem());
    } catch (YamlEngineException | IOException e) {
      throw new BadManifestException(
          source,
          e.getCause() instanceof CharacterCodingException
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
  public static RawJson single(
      String source,
      Consumer<Consumer<Manifest>> reader,
      BiPredicate<List<String>, Unquoted> isText) {
    List<Manifest> documents = new ArrayList<>();
    try {
      reader.accept(documents::add);
    } catch (BadManifestException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    checkArgument(
        documents.size() <= 1, "%s: must have one document, but has %s", source, documents.size());
    return RawJson.of(documents.isEmpty() ? "{}" : Json.text(documents.get(0).json(isText)));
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

  private static BadManifestException tooLarge(String source) {
    return new BadManifestException(
        source, "exceeds the limit of 1 GiB for a file, or of 16 MiB for one object in it");
  }

  /** Ends input that is too large before the parser has gathered it. */
  private static final class Metered extends FilterInputStream {
    private final String source;
    private long total;
    private long beforeObject;

    Metered(String source, InputStream input) {
      super(input);
      this.source = source;
    }

    void objectEnded() {
      beforeObject = total;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = super.read(buffer, offset, length);
      total += Math.max(count, 0);
      if (total > MAX_FILE_BYTES || total - beforeObject > MAX_OBJECT_BYTES) {
        throw tooLarge(source);
      }
      return count;
    }
  }
}
