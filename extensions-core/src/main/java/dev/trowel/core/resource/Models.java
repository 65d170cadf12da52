package dev.trowel.core.resource;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.trowel.core.internal.json.RawJson;
import java.lang.reflect.Constructor;
import java.util.List;

/** Makes instances of the subclasses of {@link ApiObject}. */
final class Models {
  private static final ClassValue<Constructor<?>> CONSTRUCTORS =
      new ClassValue<>() {
        @Override
        protected Constructor<?> computeValue(Class<?> type) {
          for (Constructor<?> each : type.getDeclaredConstructors()) {
            if (takes(each, RawJson.class) || takes(each, AnyObject.class)) {
              each.setAccessible(true);
              return each;
            }
          }
          throw new IllegalArgumentException(
              type.getName() + " has no constructor that takes an AnyObject");
        }
      };

  private Models() {}

  static ApiObject construct(Class<?> type, RawJson json) {
    Constructor<?> constructor = CONSTRUCTORS.get(type);
    try {
      return (ApiObject)
          constructor.newInstance(takes(constructor, RawJson.class) ? json : new AnyObject(json));
    } catch (ReflectiveOperationException e) {
      Throwables.throwIfUnchecked(requireNonNullElse(e.getCause(), e));
      throw new IllegalStateException(e);
    }
  }

  private static boolean takes(Constructor<?> constructor, Class<?> parameter) {
    return List.of(constructor.getParameterTypes()).equals(List.of(parameter));
  }
}
