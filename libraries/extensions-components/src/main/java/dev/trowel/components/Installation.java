package dev.trowel.components;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.components.access.ShootAccess;
import dev.trowel.components.internal.Owner;
import dev.trowel.components.secrets.CaRotation;
import dev.trowel.components.secrets.SecretsManager;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ApiObject;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A reconcile or restore of {@link Components}. The order of its writes and waits stands here. */
record Installation<R extends ExtensionResource<?, ?>>(Call<R> call) {
  /**
   * Some changes take two steps. A bundle gives up a CA only after that CA's certificates are gone,
   * and a ManagedResource stops naming a moved object only after it has released it.
   */
  void deploy() throws Exception {
    checkCleaners();
    if (converge()) {
      converge();
    }
  }

  /** A deletion would skip a cleaner that cannot be rendered, so the author must learn it now. */
  private void checkCleaners() throws Exception {
    for (Component<R> each : call.cleaners) {
      checkArgument(
          Collections.frequency(call.managedResourceNames(), each.form.name()) == 1,
          "%s is declared twice",
          each.form);
    }
    call.render(call.cleaners, call.certificates());
  }

  /** Returns whether this has cleared the way for a further step. */
  @CanIgnoreReturnValue
  private boolean converge() throws Exception {
    // Bad input and clashes end the call before any write.
    Certificates certificates = call.certificates();
    FirstStage stage = new FirstStage(call);
    List<Rendered> rendered = call.render(call.components, certificates, stage);
    call.accesses.forEach(access -> access.check(call.site.namespace));
    Survey survey = Survey.of(call, false);
    if (!survey.clashes().isEmpty()) {
      ApiObject taken = survey.clashes().get(0);
      throw Owner.clash(taken, taken.labels());
    }

    Rollout.start(call, Plan.of(rendered, survey.managedResources()).wave(true)).awaitInForce();
    stage.markInForce();
    if (rendered.stream().anyMatch(Rendered::provisional)) {
      rendered = call.render(call.components, certificates, stage);
    }

    Optional<SecretsManager> manager =
        call.secretsManager(call.identity().isPresent() ? call.site.rotation() : CaRotation.none());
    if (manager.isPresent()) {
      certificates.issue(manager.get(), rendered);
    }
    if (rendered.stream().anyMatch(Rendered::usesCertificates)) {
      rendered = call.render(call.components, certificates, stage);
    }
    Plan plan = Plan.of(rendered, survey.managedResources());
    ApiClient seed = call.context.seed();
    call.accesses.forEach(access -> access.apply(seed, call.site.namespace, call.owner));

    // All are applied before any wait, since a pod in the seed may need its rights in the shoot.
    Rollout rollout = Rollout.start(call, plan.wave(false));
    Retirement retirement = Retirement.start(call, plan.leftovers());
    rollout.awaitReady();
    retirement.finish();

    undeclaredAccessSecrets(survey).forEach(seed::delete);
    // A component that waits for the shoot to wake up still uses the certificates that it has.
    boolean cleaned =
        rendered.stream().noneMatch(Rendered::provisional)
            && cleanUpCertificates(rollout, manager, survey);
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
      Survey.of(call, false).abandonedCertificates().forEach(call.context.seed()::delete);
    }
    return true;
  }
}
