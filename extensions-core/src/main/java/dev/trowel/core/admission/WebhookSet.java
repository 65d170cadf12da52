package dev.trowel.core.admission;

import dev.trowel.core.controller.Controller;
import java.util.List;

/**
 * A part of a webhook server: one webhook, or several that are installed in shoots together. Trowel
 * implements this interface and may add methods to it.
 */
public interface WebhookSet {
  /**
   * Assembles a server, for code that cannot depend on {@code extensions-webhook}. Other code calls
   * {@code WebhookServer.of}.
   *
   * @param all all sets that the server serves, including this one
   */
  Controller server(WebhookSettings settings, List<? extends WebhookSet> all);
}
