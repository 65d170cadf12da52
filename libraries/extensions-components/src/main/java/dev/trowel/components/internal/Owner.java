package dev.trowel.components.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.resource.ApiObject;
import java.util.Map;
import java.util.Set;

/**
 * Whose a ManagedResource, access Secret or certificate is, as two labels on it say. The labels are
 * a stored format.
 *
 * @param name the declaration's, such as {@code extension-acme}
 * @param formerNames what it was called before
 * @param object stands for the extension object that the declaration is applied to
 */
public record Owner(String name, Set<String> formerNames, String object) {
  /**
   * Marks a ManagedResource that has a name which a declaration looks for, but is kept by other
   * code of the same extension.
   */
  public static final String STANDALONE = "trowel.dev/standalone";

  private static final String BY = "trowel.dev/declared-by";
  private static final String FOR = "trowel.dev/declared-for";

  /** Whether any declaration has labelled an object. */
  public static boolean isOwned(Map<String, String> labels) {
    return labels.containsKey(BY);
  }

  /** What stands for an extension object in the labels. */
  public static String idOf(ApiObject resource) {
    return resource.getKind()
        + "-"
        + Hashing.sha256().hashString(resource.name(), UTF_8).toString().substring(0, 16);
  }

  /** Whether a declaration has labelled an object as that of another extension object. */
  public static boolean isForAnother(Map<String, String> labels, ApiObject resource) {
    return labels.containsKey(FOR) && !idOf(resource).equals(labels.get(FOR));
  }

  /** The error for an object that a declaration has labelled, and that another wants. */
  public static ExtensionException clash(Object what, Map<String, String> labels) {
    return new ExtensionException(
        ("%s belongs to the components of %s. Choose another name for it; if those components were"
                + " only renamed, say so with formerlyNamed")
            .formatted(what, labels.get(BY)));
  }

  /** The labels for all that the declaration writes. */
  public Map<String, String> labels() {
    return Map.of(BY, name, FOR, object);
  }

  /** Selects what any declaration has written for the extension object. */
  public String selector() {
    return FOR + "=" + object;
  }

  /** Whether this declaration has written an object, for this extension object. */
  public boolean owns(Map<String, String> labels) {
    return isOwned(labels) && !isForeign(labels) && object.equals(labels.get(FOR));
  }

  /** Whether another declaration has written an object. One without the labels may be adopted. */
  public boolean isForeign(Map<String, String> labels) {
    String by = labels.getOrDefault(BY, name);
    return !by.equals(name) && !formerNames.contains(by);
  }
}
