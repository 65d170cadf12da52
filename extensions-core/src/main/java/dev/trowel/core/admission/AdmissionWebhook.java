package dev.trowel.core.admission;

import dev.trowel.core.resource.ResourceKind;
import java.util.List;

/**
 * An admission webhook. Get one from {@code Webhooks} in the module {@code extensions-webhook}.
 * Trowel implements this interface and may add methods to it.
 */
public interface AdmissionWebhook {
  /** The name in flags and registrations, such as {@code controlplane}. */
  String name();

  /** The kinds that it has a mutator or a validator for. */
  List<ResourceKind<?>> kinds();

  /**
   * Answers one AdmissionReview on this thread, with no server and no time limit. Bad input and a
   * failing handler give a refusal, not an exception.
   *
   * @param review the request, as JSON
   * @return the AdmissionReview that holds the response, as JSON
   */
  String answer(String review, Caller caller);
}
