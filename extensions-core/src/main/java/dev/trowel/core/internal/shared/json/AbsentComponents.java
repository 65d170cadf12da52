package dev.trowel.core.internal.shared.json;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says what a record component becomes when its field is absent or null: null if it is marked
 * {@code @Nullable}, empty if it is a collection, map or {@code Optional}, zero if it is primitive.
 * Any other is null too, unless components are required.
 */
final class AbsentComponents extends JacksonAnnotationIntrospector {
  private final boolean required;

  AbsentComponents(boolean required) {
    this.required = required;
  }

  @Override
  public JsonSetter.Value findSetterInfo(Annotated member) {
    JsonSetter.Value declared = super.findSetterInfo(member);
    RecordComponent component = componentOf(member);
    if (component == null || !JsonSetter.Value.empty().equals(declared) || isNullable(component)) {
      return declared;
    }
    Class<?> type = component.getType();
    if (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)) {
      return JsonSetter.Value.construct(Nulls.AS_EMPTY, required ? Nulls.FAIL : Nulls.SKIP);
    }
    return required && !type.isPrimitive() && type != Optional.class
        ? JsonSetter.Value.forValueNulls(Nulls.FAIL)
        : declared;
  }

  /** Jackson would make an absent {@code Optional<JsonNode>} hold a null node. */
  @Override
  public @Nullable Object findContentDeserializer(Annotated member) {
    Object declared = super.findContentDeserializer(member);
    boolean optionalTree =
        member.getRawType() == Optional.class
            && member.getType().containedTypeOrUnknown(0).hasRawClass(JsonNode.class);
    return declared == null && optionalTree ? new TreeOrNull() : declared;
  }

  private static final class TreeOrNull extends JsonDeserializer<JsonNode> {
    @Override
    public JsonNode deserialize(JsonParser json, DeserializationContext context)
        throws IOException {
      return context.readTree(json);
    }
  }

  private static @Nullable RecordComponent componentOf(Annotated member) {
    if (member instanceof AnnotatedParameter parameter
        && parameter.getDeclaringClass().isRecord()) {
      RecordComponent[] components = parameter.getDeclaringClass().getRecordComponents();
      return components.length == parameter.getOwner().getParameterCount()
          ? components[parameter.getIndex()]
          : null;
    }
    return null;
  }

  private static boolean isNullable(RecordComponent component) {
    return Stream.of(
            component.getAnnotatedType().getAnnotations(), component.getAccessor().getAnnotations())
        .flatMap(Arrays::stream)
        .anyMatch(annotation -> annotation.annotationType().getSimpleName().equals("Nullable"));
  }
}
