package dev.trowel.core.kubeconfig;

import static com.google.common.base.Strings.isNullOrEmpty;
import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How a user proves who they are, where fabric8 cannot do it.
 *
 * @param renews whether the source can give something new when it is asked again
 */
record Login(Supplier<Credential> source, boolean renews) {
  static final Login NONE = new Login(() -> new Credential("", null, Instant.MAX), false);

  private static final Duration REREAD_FILES = Duration.ofMinutes(5);

  /** Whether the entry itself has credentials. They take the place of a plugin's. */
  static boolean isStated(AuthInfo user) {
    return Entry.anySet(
        user.getToken(),
        user.getTokenFile(),
        user.getUsername(),
        user.getClientCertificate(),
        user.getClientCertificateData());
  }

  /** Leaves tokens and passwords to fabric8 by way of {@code config}, and returns the rest. */
  static Login of(ChosenContext selection, Route route, Config config) {
    Entry<AuthInfo> entry = selection.user();
    AuthInfo user = entry.value();
    useToken(entry, config);
    usePassword(entry, config);
    useAuthProvider(selection, config);
    if (user.getExec() != null) {
      var plugin = new ExecPlugin(entry, route);
      if (!isStated(user)) {
        return new Login(plugin::run, true);
      }
    }
    return new Login(
        () -> new Credential("", certificate(entry), Instant.now().plus(REREAD_FILES)),
        Entry.anySet(user.getClientCertificate()));
  }

  private static @Nullable ClientCertificate certificate(Entry<AuthInfo> entry) {
    AuthInfo user = entry.value();
    return entry
        .pem("client-certificate", user.getClientCertificate(), user.getClientCertificateData())
        .map(
            certificate ->
                new ClientCertificate(
                    certificate,
                    entry
                        .pem("client-key", user.getClientKey(), user.getClientKeyData())
                        .orElseThrow(
                            () -> certificate.refusal("it needs client-key or client-key-data"))))
        .orElse(null);
  }

  private static void useToken(Entry<AuthInfo> entry, Config config) {
    String stated = entry.headerValue("token", nullToEmpty(entry.value().getToken()));
    String file = entry.value().getTokenFile();
    config.setAutoOAuthToken(Strings.emptyToNull(stated));
    if (isNullOrEmpty(file)) {
      return;
    }
    Supplier<String> read =
        () -> {
          String token = entry.headerValue("tokenFile", entry.read("tokenFile", file).strip());
          entry.check(!token.isEmpty(), "tokenFile", "the file is empty");
          return token;
        };
    var last = new AtomicReference<>(stated.isEmpty() ? read.get() : stated);
    // Read for each request, to follow a rotation.
    config.setOauthTokenProvider(
        () -> {
          try {
            return last.updateAndGet(previous -> read.get());
          } catch (IllegalArgumentException beingReplaced) {
            return last.get();
          }
        });
  }

  private static void usePassword(Entry<AuthInfo> entry, Config config) {
    AuthInfo user = entry.value();
    if (Entry.anySet(user.getUsername(), user.getPassword())) {
      entry.check(
          !Entry.anySet(user.getToken(), user.getTokenFile()),
          "username",
          "it cannot be combined with a token");
      entry.check(!isNullOrEmpty(user.getUsername()), "password", "it needs a username");
      entry.check(!isNullOrEmpty(user.getPassword()), "username", "it needs a password");
      config.setUsername(user.getUsername());
      config.setPassword(user.getPassword());
    }
  }

  private static void useAuthProvider(ChosenContext selection, Config config) {
    Entry<AuthInfo> entry = selection.user();
    AuthInfo user = entry.value();
    if (user.getAuthProvider() == null) {
      return;
    }
    entry.check(user.getExec() == null, "auth-provider", "it cannot be combined with exec");
    entry.check(
        "oidc".equals(user.getAuthProvider().getName()),
        "auth-provider.name",
        "only oidc is supported; use an exec plugin");
    Map<String, String> oidc = requireNonNullElse(user.getAuthProvider().getConfig(), Map.of());
    for (String key : List.of("idp-issuer-url", "client-id")) {
      entry.check(Entry.anySet(oidc.get(key)), "auth-provider.config." + key, "Required value");
    }
    if (!Entry.anySet(user.getToken(), user.getTokenFile())) {
      // fabric8 refreshes the token, and finds the file to store it in by way of the context.
      Config merged = Config.empty();
      KubeConfigUtils.merge(
          merged,
          selection.context(),
          selection.documents().stream()
              .map(Document::content)
              .toArray(io.fabric8.kubernetes.api.model.Config[]::new));
      config.setCurrentContext(merged.getCurrentContext());
      config.setAuthProvider(user.getAuthProvider());
      config.setAutoOAuthToken(
          entry.headerValue("auth-provider.config.id-token", nullToEmpty(oidc.get("id-token"))));
    }
  }
}
