package dev.trowel.webhook.internal;

import static java.util.Objects.requireNonNull;

import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.controller.Controller;
import dev.trowel.webhook.Webhook;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** Lets the test kit say who calls a webhook, without a public method that users would see. */
public interface TestKitAccess {
  /** Set when the class {@link Webhook} is initialized, and so before there is any to test. */
  AtomicReference<TestKitAccess> INSTANCE = new AtomicReference<>();

  static TestKitAccess get() {
    return requireNonNull(INSTANCE.get(), "no webhook has been built yet");
  }

  /** Answers an AdmissionReview on this thread, with no server and no time limit. */
  String answer(Webhook webhook, String review, Caller caller);

  /** The shipped server, which takes each request to come from the given caller. */
  Controller server(WebhookSettings settings, List<Webhook> webhooks, Caller caller);
}
