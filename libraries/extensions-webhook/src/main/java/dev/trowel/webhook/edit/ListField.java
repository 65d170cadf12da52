package dev.trowel.webhook.edit;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A list that an object holds, which may be absent or unmodifiable. */
record ListField<T>(Supplier<@Nullable List<T>> getter, Consumer<List<T>> setter) {
  /** A modifiable list that stands alone. */
  static <T> ListField<T> of(List<T> list) {
    return new ListField<>(
        () -> list,
        changed -> {
          list.clear();
          list.addAll(changed);
        });
  }

  List<T> read() {
    return requireNonNullElse(getter.get(), List.of());
  }

  /** Edits a copy and stores it, unless an empty list stays empty. */
  void edit(Consumer<List<T>> edit) {
    List<T> before = read();
    List<T> after = new ArrayList<>(before);
    edit.accept(after);
    if (!after.isEmpty() || !before.isEmpty()) {
      setter.accept(after);
    }
  }
}
