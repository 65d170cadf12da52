package dev.trowel.core.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.google.common.primitives.Ints;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.json.Mappers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * One JSON value, held as the bytes that it came in. Immutable.
 *
 * <p>Of members with the same name the last one counts, as it does for Go and for Jackson.
 *
 * <p>Cutting out a part builds no tree and does not recurse, so it is cheap for a large value and
 * safe for a deep one. A part is a view that keeps the whole alive until it is {@link #detached}.
 */
@JsonDeserialize(using = RawJson.Copier.class)
public final class RawJson {
  private final byte[] bytes;
  private final int offset;
  private final int length;
  private final String path;

  private RawJson(byte[] bytes, int offset, int length, String path) {
    this.bytes = bytes;
    this.offset = offset;
    this.length = length;
    this.path = path;
  }

  /** Takes over the array, which nobody may change afterwards. */
  public static RawJson of(byte[] json) {
    return new RawJson(json, 0, json.length, "");
  }

  public static RawJson of(String json) {
    return of(json.getBytes(UTF_8));
  }

  public static RawJson object(Map<String, RawJson> members) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    text.write('{');
    members.forEach(
        (name, value) -> {
          text.writeBytes((text.size() > 1 ? ",\"" : "\"").getBytes(UTF_8));
          text.writeBytes(JsonStringEncoder.getInstance().quoteAsUTF8(name));
          text.writeBytes("\":".getBytes(UTF_8));
          text.write(value.bytes, value.offset, value.length);
        });
    text.write('}');
    return of(text.toByteArray());
  }

  /** This value, with errors naming it as this field. */
  public RawJson named(String field) {
    return new RawJson(bytes, offset, length, field);
  }

  /** This value in an array of its own. */
  public RawJson detached() {
    return length == bytes.length
        ? this
        : new RawJson(Arrays.copyOfRange(bytes, offset, offset + length), 0, length, path);
  }

  /**
   * The part at a path of member names and list indexes. Empty if it, or anything on the way, is
   * absent or null.
   */
  public Optional<RawJson> at(String... names) {
    RawJson part = this;
    for (String name : names) {
      part = part.member(name);
      if (part == null) {
        return Optional.empty();
      }
    }
    return Optional.of(part);
  }

  /** The members of this object that are not null, in a new map. */
  public Map<String, RawJson> members() {
    Map<String, RawJson> members = new LinkedHashMap<>();
    for (Cursor cursor = new Cursor('{', "an object"); cursor.advance(); ) {
      String name = cursor.name();
      if (cursor.isNull()) {
        members.remove(name);
      } else {
        members.put(name, cursor.part(below(name)));
      }
    }
    return members;
  }

  /** This object without the members of these names. */
  public RawJson without(Collection<String> names) {
    Map<String, RawJson> members = members();
    return members.keySet().removeAll(names) ? object(members).named(path) : this;
  }

  /** The elements of this list that are not null. */
  public List<RawJson> elements() {
    List<RawJson> elements = new ArrayList<>();
    Cursor cursor = new Cursor('[', "a list");
    for (int i = 0; cursor.advance(); i++) {
      if (!cursor.isNull()) {
        elements.add(cursor.part(path + "[" + i + "]"));
      }
    }
    return elements;
  }

  /**
   * Decodes the value, ignoring fields that the class lacks.
   *
   * @throws ExtensionException naming the field that does not fit
   */
  public <T> T as(Class<T> type) {
    return decode(Mappers.LENIENT, type);
  }

  <T> T decode(ObjectMapper mapper, Class<T> type) {
    try {
      return read(mapper, type);
    } catch (IOException e) {
      // Jackson blames the class, too, for a string in place of an array.
      if (e instanceof InvalidDefinitionException flaw
          && (flaw.getType() == null || !flaw.getType().isArrayType())) {
        throw new IllegalArgumentException(
            type.getName() + " cannot be read from JSON: " + flaw.getOriginalMessage(), e);
      }
      IOException first =
          mapper.equals(Mappers.STRICT) && e instanceof InvalidNullException
              ? unknownField(type).orElse(e)
              : e;
      // Not as a cause, which would show the value.
      throw new ExtensionException(Mismatches.explain(path, first));
    }
  }

  /** A field is often missing because it is misspelt, or another stands in its place. */
  private Optional<IOException> unknownField(Class<?> type) {
    try {
      read(Mappers.KNOWN_FIELDS_ONLY.get(), type);
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(e).filter(UnrecognizedPropertyException.class::isInstance);
    }
  }

  private <T> T read(ObjectMapper mapper, Class<T> type) throws IOException {
    try {
      return mapper.readValue(bytes, offset, length, type);
    } catch (InvalidDefinitionException e) {
      // Jackson blames a record for a name that comes again once all its components are known. A
      // tree holds each name once, and a real flaw in the class shows again.
      return mapper.treeToValue(mapper.readTree(bytes, offset, length), type);
    }
  }

  String path() {
    return path;
  }

  private @Nullable RawJson member(String name) {
    Integer index = startsWith('[') ? Ints.tryParse(name) : null;
    if (index != null) {
      Cursor cursor = new Cursor('[', "a list");
      for (int i = 0; cursor.advance(); i++) {
        if (i == index) {
          return cursor.isNull() ? null : cursor.part(path + "[" + i + "]");
        }
      }
      return null;
    }
    RawJson last = null;
    for (Cursor cursor = new Cursor('{', "an object"); cursor.advance(); ) {
      if (cursor.name().equals(name)) {
        last = cursor.isNull() ? null : cursor.part(below(name));
      }
    }
    return last;
  }

  private boolean startsWith(char opening) {
    return length > 0 && bytes[offset] == opening;
  }

  private String below(String name) {
    return path.isEmpty() ? name : path + "." + name;
  }

  /** Steps through the names and values directly inside this object or list. */
  private final class Cursor {
    private final int limit = offset + length;
    private final char closing;
    private int start;
    private int end = offset;

    Cursor(char opening, String shape) {
      closing = opening == '{' ? '}' : ']';
      if (!skipGap() || bytes[start] != opening) {
        throw error("must be " + shape);
      }
      end = start + 1;
    }

    boolean advance() {
      if (skipGap() && bytes[start] == closing) {
        return false;
      }
      end = new ValueEnd().find(bytes, start, limit);
      if (end <= start) {
        throw error("cannot be decoded");
      }
      return true;
    }

    /** Reads the name that the cursor is on, and moves to its value. */
    String name() {
      RawJson quoted = part(path);
      if (bytes[start] != '"' || !advance()) {
        throw error("cannot be decoded");
      }
      String name = new String(bytes, quoted.offset + 1, quoted.length - 2, UTF_8);
      return name.indexOf('\\') < 0 ? name : quoted.as(String.class);
    }

    boolean isNull() {
      return bytes[start] == 'n';
    }

    RawJson part(String partPath) {
      return new RawJson(bytes, start, end - start, partPath);
    }

    private boolean skipGap() {
      start = end;
      while (start < limit && ValueEnd.isGap(bytes[start])) {
        start++;
      }
      return start < limit;
    }

    private ExtensionException error(String cause) {
      return new ExtensionException((path.isEmpty() ? "" : path + ": ") + cause);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RawJson that && view().equals(that.view());
  }

  @Override
  public int hashCode() {
    CRC32 checksum = new CRC32();
    checksum.update(view());
    return (int) checksum.getValue();
  }

  ByteBuffer view() {
    return ByteBuffer.wrap(bytes, offset, length);
  }

  /** The JSON text. */
  @Override
  public String toString() {
    return new String(bytes, offset, length, UTF_8);
  }

  /**
   * Lets any Jackson mapper, such as that of a host's client, read the classes built on this one.
   */
  static final class Copier extends JsonDeserializer<RawJson> {
    @Override
    public RawJson deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return of(Mappers.text(context.readTree(parser)));
    }
  }
}
