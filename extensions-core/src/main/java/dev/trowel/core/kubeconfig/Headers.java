package dev.trowel.core.kubeconfig;

import static com.google.common.base.Strings.isNullOrEmpty;
import static java.util.Objects.requireNonNullElse;

import com.google.common.net.PercentEscaper;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Adds the headers that a kubeconfig asks for to each request. fabric8's own impersonation lacks
 * the UID, does not escape keys, and is lost when a caller replaces the settings of a request.
 */
final class Headers implements Interceptor {
  private static final PercentEscaper KEY = new PercentEscaper("-_.", false);

  private final List<Map.Entry<String, String>> impersonation = new ArrayList<>();
  private final Entry<AuthInfo> entry;
  private final boolean uncompressed;

  Headers(ChosenContext selection) {
    entry = selection.user();
    uncompressed = Boolean.TRUE.equals(selection.cluster().value().getDisableCompression());
    AuthInfo user = entry.value();
    if (!impersonates(user)) {
      return;
    }
    entry.check(!isNullOrEmpty(user.getAs()), "as", "as-uid, as-groups and as-user-extra need it");
    add("as", "User", List.of(user.getAs()));
    add("as-uid", "Uid", isNullOrEmpty(user.getAsUid()) ? List.of() : List.of(user.getAsUid()));
    add("as-groups", "Group", user.getAsGroups());
    extra(user).forEach((key, values) -> add("as-user-extra", "Extra-" + KEY.escape(key), values));
  }

  static boolean impersonates(AuthInfo user) {
    return Entry.anySet(user.getAs(), user.getAsUid())
        || !Entry.items(user.getAsGroups()).isEmpty()
        || !extra(user).isEmpty();
  }

  @Override
  public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
    impersonation.forEach(header -> builder.header(header.getKey(), header.getValue()));
    if (uncompressed) {
      builder.setHeader("Accept-Encoding", "identity");
    }
  }

  private static Map<String, List<String>> extra(AuthInfo user) {
    return requireNonNullElse(user.getAsUserExtra(), Map.of());
  }

  private void add(String field, String header, @Nullable List<String> values) {
    for (String value : Entry.items(values)) {
      entry.check(!value.isBlank(), field, "a value is blank");
      impersonation.add(Map.entry("Impersonate-" + header, entry.headerValue(field, value)));
    }
  }
}
