package dev.trowel.core.kubeconfig;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Strings.nullToEmpty;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.trowel.core.internal.shared.json.Mappers;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.Context;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One parsed kubeconfig.
 *
 * @param directory what its relative paths start from
 */
record Document(io.fabric8.kubernetes.api.model.Config content, Path directory) {
  static List<Document> read(List<Path> files) {
    List<Document> documents = new ArrayList<>();
    for (Path given : files) {
      Path file = given.toAbsolutePath();
      checkArgument(
          Files.isReadable(file) && !Files.isDirectory(file), "it is not a readable file");
      // An empty file at the head of a list is a common place for the current context to come.
      if (files.size() == 1 || !Files.isRegularFile(file) || file.toFile().length() > 0) {
        documents.add(parse(() -> Files.newInputStream(file), requireNonNull(file.getParent())));
      }
    }
    return documents;
  }

  static Document untrusted(String text, boolean mayNameFiles) {
    Document document =
        parse(() -> new ByteArrayInputStream(text.getBytes(UTF_8)), Path.of("").toAbsolutePath());
    for (Entry<AuthInfo> entry : document.users().values()) {
      AuthInfo user = entry.value();
      forbid(user.getExec() != null, entry, "has exec");
      forbid(user.getAuthProvider() != null, entry, "has an auth-provider");
      forbid(Headers.impersonates(user), entry, "impersonates another");
      forbid(
          !mayNameFiles
              && Entry.anySet(
                  user.getTokenFile(), user.getClientKey(), user.getClientCertificate()),
          entry,
          "names a file");
    }
    for (Entry<Cluster> entry : document.clusters().values()) {
      forbid(
          !mayNameFiles && Entry.anySet(entry.value().getCertificateAuthority()),
          entry,
          "names a file");
    }
    return document;
  }

  Map<String, Entry<Context>> contexts() {
    return byName(
        "context",
        content.getContexts(),
        NamedContext::getName,
        named -> requireNonNullElse(named.getContext(), new Context()));
  }

  Map<String, Entry<Cluster>> clusters() {
    return byName(
        "cluster",
        content.getClusters(),
        NamedCluster::getName,
        named -> requireNonNullElse(named.getCluster(), new Cluster()));
  }

  Map<String, Entry<AuthInfo>> users() {
    return byName(
        "user",
        content.getUsers(),
        NamedAuthInfo::getName,
        named -> requireNonNullElse(named.getUser(), new AuthInfo()));
  }

  private <N, T> Map<String, Entry<T>> byName(
      String kind, @Nullable List<N> list, Function<N, String> nameOf, Function<N, T> valueOf) {
    Map<String, Entry<T>> entries = new HashMap<>();
    for (N named : Entry.items(list)) {
      String name = nullToEmpty(nameOf.apply(named));
      var entry = new Entry<>(kind + " \"" + name + "\"", valueOf.apply(named), directory);
      entry.check(entries.put(name, entry) == null, "name", "it is used twice");
    }
    return entries;
  }

  private static void forbid(boolean found, Entry<?> entry, String what) {
    checkArgument(!found, "%s %s, which is not allowed", entry.label(), what);
  }

  private static Document parse(Callable<InputStream> source, Path directory) {
    io.fabric8.kubernetes.api.model.Config content;
    try (InputStream input = source.call()) {
      content =
          requireNonNull(
              Mappers.YAML.unmarshal(input, io.fabric8.kubernetes.api.model.Config.class));
    } catch (Exception e) {
      // The parser's message quotes the input.
      throw new IllegalArgumentException("it is not a kubeconfig in YAML or JSON");
    }
    checkArgument(nullToEmpty(content.getKind()).matches("|Config"), "kind: it must be Config");
    checkArgument(nullToEmpty(content.getApiVersion()).matches("|v1"), "apiVersion: it must be v1");
    return new Document(content, directory);
  }
}
