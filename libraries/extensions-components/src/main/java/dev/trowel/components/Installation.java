package dev.trowel.components;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.components.access.ShootAccess;
import dev.trowel.components.internal.Owner;
import dev.trowel.components.secrets.CaRotation;
import dev.trowel.components.secrets.SecretsManager;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ApiObject;
import java.util.List;
import java.util.Optional;

/** A reconcile or restore of {@link Components}. The order of its writes and waits stands here. */
final class Installation<R extends ExtensionResource<?, ?>> {
  private final Call<R> call;
  private final ApiClient seed;

  Installation(Call<R> call) {
    this.call = call;
    this.seed = call.context.seed();
  }

  /**
   * Some changes take two steps. A bundle gives up a CA only after that CA's certificates are gone,
   * and a ManagedResource stops naming a moved object only after it has released it.
   */
  void deploy() throws Exception {
    if (converge()) {
      converge();
    }
  }

  /** Returns whether this has cleared the way for a further step. */
  @CanIgnoreReturnValue
  private boolean converge() throws Exception {
    // Bad input and clashes end the call before any write.
    Certificates certificates = call.certificates();
    List<Rendered> rendered = call.render(call.components, certificates);
    call.accesses.forEach(access -> access.check(call.site.namespace));
    Survey survey = Survey.of(call, false);
    if (!survey.clashes().isEmpty()) {
      ApiObject taken = survey.clashes().get(0);
      throw Owner.clash(taken, taken.labels());
    }
    Plan plan = Plan.of(rendered, survey.managedResources());

    Rollout.start(call, plan.wave(true)).awaitInForce();

    Optional<SecretsManager> manager =
        call.secretsManager(call.identity().isPresent() ? call.site.rotation() : CaRotation.none());
    manager.ifPresent(certificates::issue);
    if (rendered.stream().anyMatch(Rendered::usesCertificates)) {
      plan = Plan.of(call.render(call.components, certificates), survey.managedResources());
    }
    call.accesses.forEach(access -> access.apply(seed, call.site.namespace, call.owner));

    // All are applied before any wait, since a pod in the seed may need its rights in the shoot.
    Rollout rollout = Rollout.start(call, plan.wave(false));
    Retirement retirement = Retirement.start(call, plan.leftovers());
    rollout.awaitReady();
    retirement.finish();

    undeclaredAccessSecrets(survey).forEach(seed::delete);
    boolean cleaned = cleanUpCertificates(rollout, manager, survey);
    return plan.releases()
        || (cleaned && manager.filter(SecretsManager::trustsRetiredCa).isPresent());
  }

  private List<AnyObject> undeclaredAccessSecrets(Survey survey) {
    List<String> declared = call.declared.accesses.stream().map(ShootAccess::secretName).toList();
    return survey.accessSecrets().stream().filter(it -> !declared.contains(it.name())).toList();
  }

  /** Returns whether it has deleted any. */
  private boolean cleanUpCertificates(
      Rollout rollout, Optional<SecretsManager> manager, Survey survey)
      throws InterruptedException {
    boolean abandoned = !survey.abandonedCertificates().isEmpty();
    boolean unused = manager.filter(SecretsManager::hasUnusedSecrets).isPresent();
    boolean replaced = manager.filter(SecretsManager::hasReplacedSecrets).isPresent();
    if (!(abandoned || unused) || !rollout.awaitOldPodsGone(replaced)) {
      return false;
    }
    manager.ifPresent(SecretsManager::cleanUp);
    if (abandoned) {
      // They are read again, since the present identity may have adopted some of them.
      Survey.of(call, false).abandonedCertificates().forEach(seed::delete);
    }
    return true;
  }
}
