package dev.trowel.core.internal.runtime;

import static dev.trowel.core.model.Manifests.widget;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.inOrder;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoMoreInteractions;

import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.mockito.InOrder;

class StoreTest {
  private static final ObjectKey KEY = new ObjectKey("shoot--a", "w");

  private final List<ObjectKey> asked = new ArrayList<>();
  private final Store store =
      new Store(
          key -> {
            asked.add(key);
            return Optional.<ApiObject>of(version(7)).filter(found -> found.key().equals(key));
          },
          Runnable::run);

  @SuppressWarnings("unchecked")
  private final Cache.Listener<ApiObject> listener = mock(Cache.Listener.class);

  @Test
  void aListenerHearsOfWhatIsThereAndThenOfEachChangeOnce() {
    store.store(KEY, version(1));
    store.subscribe(listener);
    store.store(KEY, version(2));
    store.store(KEY, version(2));
    store.retain(Set.of());
    store.unsubscribe(listener);
    store.store(KEY, version(3));

    InOrder order = inOrder(listener);
    order.verify(listener).changed(null, version(1));
    order.verify(listener).changed(version(1), version(2));
    order.verify(listener).changed(version(2), null);
    verifyNoMoreInteractions(listener);
  }

  @Test
  void aNamesakeIsADeletionAndANewObject() {
    ApiObject recreated = widget("metadata: {uid: u2, resourceVersion: '2'}");
    store.subscribe(listener);
    store.store(KEY, version(1));

    store.store(KEY, recreated);

    verify(listener).changed(version(1), null);
    verify(listener).changed(null, recreated);
  }

  @Test
  void aListenerThatThrowsCostsNoOtherItsEvent() {
    store.subscribe(
        (before, after) -> {
          throw new StackOverflowError();
        });
    store.subscribe(listener);

    store.store(KEY, version(1));

    verify(listener).changed(null, version(1));
  }

  @Test
  void aWrittenVersionCountsUntilTheWatchHasCaughtUpOrTheObjectIsGone() {
    store.store(KEY, version(8));
    store.retain(Set.of(KEY));

    store.remember(version(10));
    store.store(KEY, version(9));
    assertThat(store.get(KEY)).contains(version(10));

    store.store(KEY, version(11));
    assertThat(store.inNamespace("shoot--a")).containsExactly(version(11));

    store.store(KEY, null);
    store.remember(version(12));
    assertThat(store.get(KEY)).isEmpty();
  }

  @Test
  void aListThatGoesBackInTimeReplacesEvenAWrittenVersionAndCountsAsNew() {
    store.store(KEY, version(5));
    store.remember(version(9));
    store.subscribe(listener);

    store.beginList().accept(version(3));

    assertThat(store.get(KEY)).contains(version(3));
    verify(listener).changed(null, version(3));
  }

  @Test
  void theServerIsAskedOnlyWhileTheStoreCannotKnow() {
    assertThat(store.get(KEY)).contains(version(7));
    store.retain(Set.of());
    assertThat(store.get(KEY)).isEmpty();
    store.bypass();
    assertThat(store.get(KEY)).contains(version(7));

    assertThat(asked).hasSize(2);
  }

  @Test
  void tenObjectsAtMostAreReadAheadOfTheFirstList() {
    store.subscribe(listener);

    assertThat(store.requestAheadOfList(KEY)).isTrue();
    assertThat(store.requestAheadOfList(KEY)).isFalse();
    IntStream.range(0, 20)
        .forEach(i -> store.requestAheadOfList(ObjectKey.clusterScoped("other" + i)));

    verify(listener).changed(null, version(7));
    assertThat(asked).hasSize(10);
  }

  private static ApiObject version(int number) {
    return widget("metadata: {resourceVersion: '%d'}".formatted(number));
  }
}
