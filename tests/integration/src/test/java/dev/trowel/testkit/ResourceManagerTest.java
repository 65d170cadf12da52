package dev.trowel.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.testkit.ResourceManager.Health;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The stand-in behaves as the real resource manager does, and a test can control it. */
@WithSeed
class ResourceManagerTest extends ResourceManagerBehaviour {
  private TestSeed seed;
  private ResourceManager manager;

  @BeforeEach
  void start(TestSeed own) {
    seed = own;
    deployer = new Deployer(seed.api, seed.namespace());
    manager = seed.resourceManager();
  }

  @Override
  ApiClient shoot() {
    return ApiClient.of(seed.shoot().client());
  }

  @Override
  void setHealth(Health health) {
    manager.setHealth("Deployment", "web", health);
  }

  @Override
  ConditionFactory await() {
    return Awaitility.await().pollInterval(Duration.ofMillis(10));
  }

  @Test
  void aSecondLookChangesNothingAndNoRequestIsCounted() {
    apply(deployment("web", "", ""));
    AnyObject resource = get(RESOURCES, "web");
    AnyObject web = get(DEPLOYMENTS, "web");

    manager.sync();

    assertThat(get(DEPLOYMENTS, "web")).isEqualTo(web);
    assertThat(get(RESOURCES, "web")).isEqualTo(resource);
    assertThat(seed.requests()).isEmpty();
  }

  @Test
  void whilePausedItDoesNothing() {
    manager.pause();
    submit(deployer.configMap("a", ""));
    assertThat(manager.objectsInSeed()).isEmpty();

    manager.resume();
    assertThat(deployer.find(Kinds.CONFIG_MAPS, "a")).isPresent();
  }

  @Test
  void keptObjectsDoNotOutliveTheTest() {
    deployer.deploy("web", SEED + ", keepObjects: true", deployer.configMap("a", ""));
    manager.sync();
    deployer.delete(RESOURCES, "web");
    assertThat(manager.objectsInSeed()).hasSize(1);

    seed.close();
    assertThat(deployer.find(Kinds.CONFIG_MAPS, "a")).isEmpty();
  }

  @Test
  void theCollectorTakesOnlyOldUniqueObjectsThatNothingRefersTo() {
    String reference = "annotations: {reference.resources.gardener.cloud/configmap-1234abcd: used}";
    apply(
        deployment("web", reference, "")
            + deployer.configMap("used", UNIQUE)
            + deployer.configMap("plain", ""));
    deployer.patch(Kinds.SECRETS, "used", "metadata: {%s}".formatted(UNIQUE));

    manager.collectGarbage(Duration.ofMinutes(10));
    assertThat(deployer.find(Kinds.SECRETS, "used")).isPresent();
    manager.collectGarbage();
    assertThat(deployer.find(Kinds.SECRETS, "used")).isEmpty();
    assertThat(manager.objectsInSeed()).hasSize(3);
  }
}
