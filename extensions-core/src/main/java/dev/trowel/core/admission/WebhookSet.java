package dev.trowel.core.admission;

import dev.trowel.core.controller.Controller;
import java.util.List;

/**
 * What a webhook server is made of: one webhook, or several that travel to shoots together. Trowel
 * implements this interface and may add methods to it.
 */
public interface WebhookSet {
  /**
   * Assembles a server, for code that cannot depend on {@code extensions-webhook}. Other code calls
   * {@code WebhookServer.of}.
   *
   * @param all all that the server serves, this included
   */
  Controller server(WebhookSettings settings, List<? extends WebhookSet> all);
}
