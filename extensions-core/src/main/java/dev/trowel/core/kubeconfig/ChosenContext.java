package dev.trowel.core.kubeconfig;

import static com.google.common.base.Strings.isNullOrEmpty;
import static com.google.common.base.Strings.nullToEmpty;

import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.Context;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cluster, user and namespace of one context, and the documents that they come from. */
record ChosenContext(
    Entry<Cluster> cluster,
    Entry<AuthInfo> user,
    String namespace,
    String context,
    List<Document> documents) {

  /** A cluster and a user that no kubeconfig holds. */
  static ChosenContext of(String label, Cluster cluster, AuthInfo user, Path directory) {
    return new ChosenContext(
        new Entry<>(label, cluster, directory),
        new Entry<>(label, user, directory),
        "",
        "",
        List.of());
  }

  /** The wanted context, or else the current one. Each name means its first entry. */
  static ChosenContext of(List<Document> documents, String wanted) {
    String name =
        Stream.concat(
                Stream.of(wanted),
                documents.stream()
                    .map(document -> nullToEmpty(document.content().getCurrentContext())))
            .filter(candidate -> !candidate.isEmpty())
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException("its current-context is not set"));
    Entry<Context> entry =
        first(documents, Document::contexts, name)
            .orElseThrow(() -> new IllegalArgumentException("it has no context \"" + name + "\""));
    Context context = entry.value();
    Entry<Cluster> cluster =
        first(documents, Document::clusters, context.getCluster())
            .orElseThrow(
                () -> entry.refusal("cluster", "it names no cluster with an http or https server"));
    Optional<Entry<AuthInfo>> user = first(documents, Document::users, context.getUser());
    entry.check(
        user.isPresent()
            || isNullOrEmpty(context.getUser())
            || nullToEmpty(cluster.value().getServer()).startsWith("http:"),
        "user",
        "there is no user \"" + context.getUser() + "\"");
    return new ChosenContext(
        cluster,
        user.orElseGet(() -> new Entry<>(entry.label(), new AuthInfo(), entry.directory())),
        nullToEmpty(context.getNamespace()),
        name,
        documents);
  }

  private static <T> Optional<Entry<T>> first(
      List<Document> documents,
      Function<Document, Map<String, Entry<T>>> section,
      @Nullable String name) {
    return documents.stream()
        .map(section)
        .flatMap(entries -> Stream.ofNullable(entries.get(nullToEmpty(name))))
        .findFirst();
  }
}
