package dev.trowel.core.admission;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.time.Duration;
import java.util.List;

/**
 * An admission webhook. Get one from {@code Webhooks} in the module {@code extensions-webhook}.
 * Trowel implements this interface and may add methods to it.
 */
public interface AdmissionWebhook extends WebhookSet {
  /** The name in flags and registrations, such as {@code controlplane}. */
  String name();

  /** The kinds that it has a mutator or a validator for. */
  List<ResourceKind<?>> kinds();

  /** Whether it mutates. If not, it validates. */
  boolean isMutating();

  /** Whether shoots' API servers call it, and not the seed's or the garden's. */
  boolean targetsShoots();

  /** How long the API server waits for an answer. */
  Duration timeout();

  /** The {@code rules} of its entry in a webhook configuration. */
  List<ObjectNode> rules();

  /** The namespaces that it is for, as alternatives. None means all. */
  List<LabelSelector> namespaceSelectors();

  /** The objects that it is for, as alternatives. None means all. */
  List<LabelSelector> objectSelectors();

  /**
   * Answers one AdmissionReview on this thread, with no server and no time limit. Bad input and a
   * failing handler give a refusal, not an exception.
   *
   * @param review the request, as JSON
   * @return the AdmissionReview that holds the response, as JSON
   */
  String answer(String review, Caller caller);
}
