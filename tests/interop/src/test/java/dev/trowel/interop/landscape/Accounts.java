package dev.trowel.interop.landscape;

import dev.trowel.core.json.Json;
import java.util.Map;

/** The accounts of the local provider's cloud. */
public final class Accounts {
  private Accounts() {}

  /** Opens an account, and gives the project a CredentialsBinding of the same name for it. */
  public static void openForProject(Server garden, String account) {
    setToken(account, "valid");
    String cloud = Access.in(Workspace.kubeconfig("garden")).base64();
    garden.apply(
        Workspace.template(
            "credentials.yaml", Map.of("account", account, "cloudKubeconfig", cloud)));
  }

  /** The garden's Secrets have the token {@code valid}. */
  public static void setToken(String account, String token) {
    Workspace.write(
        Workspace.CLOUD.resolve(account).resolve("account.json"),
        Json.text(Map.of("token", token, "networkQuota", 10)));
  }
}
