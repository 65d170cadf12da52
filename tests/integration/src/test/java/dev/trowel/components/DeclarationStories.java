package dev.trowel.components;

import dev.trowel.components.managed.ManagedObjects;
import dev.trowel.components.managed.ManagedResource;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.Extension;
import dev.trowel.testkit.FakeContext;
import dev.trowel.testkit.TestSeed;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** What tests need that play several versions of a declaration against the resource manager. */
abstract class DeclarationStories {
  TestSeed seed;
  ApiClient admin;

  @BeforeEach
  void connect(TestSeed given) {
    seed = given;
    admin = ApiClient.of(seed.client());
    seed.resourceManager();
  }

  static Components<Extension> named(String name) {
    return Components.<Extension>named(name)
        .secretsManager(manager -> manager.keys(DeclarationStories::smallKey));
  }

  static Component<Extension> inSeed(String name, String... configMaps) {
    return Component.of(ManagedObjects.forSeed(name), configMaps(configMaps));
  }

  static Component<Extension> inShoot(String name, String... configMaps) {
    return Component.of(ManagedObjects.forShoot(name, "acme"), configMaps(configMaps));
  }

  static Renderer<Object> configMaps(String... names) {
    return (extension, shoot) -> Stream.of(names).map(name -> configMap(name, "")).toList();
  }

  static ConfigMap configMap(String name, String value) {
    return new ConfigMapBuilder()
        .withNewMetadata()
        .withName(name)
        .endMetadata()
        .addToData("value", value)
        .build();
  }

  FakeContext<Extension> call() {
    return call("acme", "{}");
  }

  FakeContext<Extension> call(String type, String cluster) {
    return FakeContext.of(Extension.class, "type: " + type)
        .patch("metadata: {name: %s, namespace: %s}".formatted(type, seed.namespace()))
        .withCluster(cluster)
        .withSeedClient(seed.client());
  }

  List<String> managedResources() {
    return admin
        .list(Source.all(ManagedResource.class).in(seed.namespace()))
        .map(ManagedResource::name)
        .toList();
  }

  /** The names of the Secrets that match a label selector. */
  List<String> secrets(String selector) {
    return admin
        .list(Source.all(Secret.class).in(seed.namespace()).labelled(selector))
        .map(secret -> secret.getMetadata().getName())
        .toList();
  }

  List<String> accessSecrets() {
    return secrets("resources.gardener.cloud/purpose=token-requestor");
  }

  List<String> certificates() {
    return secrets("managed-by=secrets-manager");
  }

  /** The UID of each deployed object, by its name. */
  Map<String, String> deployed() {
    seed.resourceManager().sync();
    Map<String, String> uids = new TreeMap<>();
    for (List<AnyObject> objects :
        List.of(seed.resourceManager().objectsInSeed(), seed.resourceManager().objectsInShoot())) {
      objects.forEach(object -> uids.put(object.name(), object.uid()));
    }
    return uids;
  }

  private static KeyPair smallKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(1024);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
