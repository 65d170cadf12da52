package dev.trowel.webhook.edit;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import dev.trowel.core.error.ExtensionException;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Edits a program's flags in the form {@code --name=value}, as in {@code Flags.of(deployment,
 * "kube-apiserver").set("--cloud-provider", "external")}. An edit applies to every occurrence of a
 * flag. Changes go straight to the object that holds the flags. Not thread-safe.
 */
public final class Flags {
  /** The value in {@code key=value}, without a taint's effect. */
  private static final Pattern VALUE =
      Pattern.compile("(?s)=.*?(?=(:(NoSchedule|PreferNoSchedule|NoExecute))?\\z)");

  private final List<ListField<String>> fields;
  private final ListField<String> forNewFlags;

  private Flags(List<ListField<String>> fields, ListField<String> forNewFlags) {
    this.fields = fields;
    this.forNewFlags = forNewFlags;
  }

  /** Returns the flags among a modifiable list of words. */
  public static Flags of(List<String> words) {
    return of(ListField.of(words));
  }

  static Flags of(ListField<String> field) {
    return new Flags(List.of(field), field);
  }

  /**
   * Returns the flags in a container's {@code command} and {@code args}. A new one goes to {@code
   * command} if the command has flags and there are no {@code args}, and otherwise to {@code args}.
   */
  public static Flags of(Container container) {
    ListField<String> command = new ListField<>(container::getCommand, container::setCommand);
    ListField<String> args = new ListField<>(container::getArgs, container::setArgs);
    boolean inCommand =
        args.read().isEmpty() && command.read().stream().anyMatch(word -> word.startsWith("-"));
    return new Flags(List.of(command, args), inCommand ? command : args);
  }

  /**
   * Returns the flags of a Deployment's container.
   *
   * @throws ExtensionException if it has no container of that name
   */
  public static Flags of(Deployment deployment, String container) {
    return of(Items.containers(deployment).get(container));
  }

  /** Returns the value of a flag's last occurrence. */
  public Optional<String> get(String flag) {
    return named(flag).get();
  }

  /** Gives a flag a value, and adds the flag if it is absent. */
  public Flags set(String flag, String value) {
    return named(flag).set(value);
  }

  /** Removes a flag, with or without a value. */
  public Flags remove(String flag) {
    named(flag).remove();
    return removeWords(flag::equals);
  }

  /** Adds an element to a flag's comma-separated list; see {@link Prefixed#addToList}. */
  public Flags addToList(String flag, String element) {
    return named(flag).addToList(element, ",");
  }

  /** Removes an element from a flag's comma-separated list; see {@link Prefixed#removeFromList}. */
  public Flags removeFromList(String flag, String element) {
    return named(flag).removeFromList(element, ",");
  }

  /**
   * Returns the words with any prefix, for other forms than {@code --name=value} or other
   * separators.
   */
  public Prefixed startingWith(String prefix) {
    return new Prefixed(prefix);
  }

  private Prefixed named(String flag) {
    checkArgument(
        flag.startsWith("-") && !flag.contains("="),
        "a flag's name has its dashes and no \"=\", as in --cloud-provider");
    return startingWith(flag + "=");
  }

  /** What an element shares with those that it overrules. */
  private static String keyOf(String element) {
    return VALUE.matcher(element).replaceFirst("=");
  }

  private Flags removeWords(Predicate<String> unwanted) {
    fields.forEach(field -> field.edit(words -> words.removeIf(unwanted)));
    return this;
  }

  /** The words that start with a prefix. A word's value is what follows the prefix. */
  public final class Prefixed {
    private final String prefix;

    private Prefixed(String prefix) {
      this.prefix = prefix;
    }

    /** Returns the value of the last word. */
    public Optional<String> get() {
      return fields.stream()
          .flatMap(field -> field.read().stream())
          .filter(this::matches)
          .reduce((earlier, later) -> later)
          .map(this::valueOf);
    }

    /** Gives each word this value, or adds a word if there is none. */
    public Flags set(String value) {
      return get().isEmpty() ? add(value) : replace(present -> value);
    }

    /** Removes all words with the prefix. */
    public Flags remove() {
      return removeWords(this::matches);
    }

    /**
     * Adds an element to each list that lacks it, or adds a word if there is none. An element of
     * the form {@code key=value} replaces the elements with the same key, so {@code A=true} takes
     * the place of {@code A=false}. A taint replaces only one that also has its effect.
     */
    public Flags addToList(String element, String separator) {
      String key = keyOf(element);
      return get().isEmpty()
          ? add(element)
          : editLists(
              separator,
              elements -> {
                elements.replaceAll(each -> keyOf(each).equals(key) ? element : each);
                if (!elements.contains(element)) {
                  elements.add(element);
                }
              });
    }

    /** Removes every occurrence of an element from each list. A word with an empty list stays. */
    public Flags removeFromList(String element, String separator) {
      return editLists(separator, elements -> elements.removeIf(element::equals));
    }

    private Flags editLists(String separator, Consumer<List<String>> edit) {
      Splitter splitter = Splitter.on(separator);
      return replace(
          value -> {
            List<String> elements =
                new ArrayList<>(value.isEmpty() ? List.of() : splitter.splitToList(value));
            edit.accept(elements);
            return String.join(separator, elements);
          });
    }

    private Flags add(String value) {
      forNewFlags.edit(words -> words.add(prefix + value));
      return Flags.this;
    }

    private Flags replace(UnaryOperator<String> change) {
      UnaryOperator<String> changed =
          word -> matches(word) ? prefix + change.apply(valueOf(word)) : word;
      fields.forEach(field -> field.edit(words -> words.replaceAll(changed)));
      return Flags.this;
    }

    private boolean matches(String word) {
      return word.startsWith(prefix);
    }

    private String valueOf(String word) {
      return word.substring(prefix.length());
    }
  }
}
