package dev.trowel.core.kubeconfig;

import static com.google.common.base.Strings.isNullOrEmpty;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A cluster, user or context of a kubeconfig, which reads its fields and words their refusals.
 *
 * @param label such as {@code user "admin"}
 * @param directory what its relative paths start from
 */
record Entry<T>(String label, T value, Path directory) {
  /** The most bytes that are read from a file or a plugin. */
  static final int MAX_BYTES = 4 << 20;

  private static final CharMatcher PRINTABLE = CharMatcher.inRange(' ', '~');

  static boolean anySet(@Nullable String... fields) {
    return !Arrays.stream(fields).allMatch(Strings::isNullOrEmpty);
  }

  /** The items of a list. kubectl writes an empty one as null. */
  static <E> List<E> items(@Nullable List<E> list) {
    return list == null ? List.of() : list.stream().filter(Objects::nonNull).toList();
  }

  IllegalArgumentException refusal(String field, String reason) {
    return new IllegalArgumentException(label + ": " + field + ": " + reason);
  }

  void check(boolean holds, String field, String reason) {
    if (!holds) {
      throw refusal(field, reason);
    }
  }

  /** Text for a header. HTTP clients garble other characters, or quote the text in an error. */
  String headerValue(String field, String text) {
    check(PRINTABLE.matchesAllOf(text), field, "it may hold only printable ASCII characters");
    return text;
  }

  /** What the field holds in its {@code -data} form, or else the file that it names. */
  Optional<Pem> pem(String field, @Nullable String file, @Nullable String data) {
    if (isNullOrEmpty(data)) {
      return isNullOrEmpty(file)
          ? Optional.empty()
          : Optional.of(new Pem(this, field, read(field, file)));
    }
    String inline = field + "-data";
    check(isNullOrEmpty(file), inline, "it cannot be combined with " + field);
    try {
      byte[] decoded = Base64.getDecoder().decode(CharMatcher.anyOf("\r\n").removeFrom(data));
      return Optional.of(new Pem(this, inline, new String(decoded, UTF_8)));
    } catch (IllegalArgumentException e) {
      throw refusal(inline, "it is not base64");
    }
  }

  String read(String field, String file) {
    Path path = directory.resolve(file);
    try (InputStream in = Files.newInputStream(path)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      check(bytes.length <= MAX_BYTES, field, path + " is larger than 4 MiB");
      return new String(bytes, UTF_8);
    } catch (IOException e) {
      throw refusal(field, path + " is not readable");
    }
  }
}
