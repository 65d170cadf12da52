package dev.trowel.maintenance.decision;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Searches in a profile's ascending versions. A plan makes a run for each date in the profile, so a
 * run must not look at each version.
 */
final class Offers {
  private Offers() {}

  static List<Offer> ascending(List<Offer> offers) {
    return offers.stream().sorted(Offer.ORDER).toList();
  }

  /** The offers that spell the version in the same way. */
  static Stream<Offer> of(SemanticVersion version, List<Offer> ascending) {
    List<Offer> upTo = leading(ascending, found -> !found.isAbove(version));
    return upTo.subList(leading(upTo, version::isAbove).size(), upTo.size()).stream()
        .filter(offer -> offer.version().equals(version));
  }

  static List<Offer> above(SemanticVersion version, List<Offer> ascending) {
    return after(ascending, found -> !found.isAbove(version));
  }

  /** What follows the {@link #leading} ones. */
  static List<Offer> after(List<Offer> ascending, Predicate<SemanticVersion> test) {
    return ascending.subList(leading(ascending, test).size(), ascending.size());
  }

  /** The offers that pass a test, which must hold up to some version and from there on for none. */
  static List<Offer> leading(List<Offer> ascending, Predicate<SemanticVersion> test) {
    int passed = 0;
    int failed = ascending.size();
    while (passed < failed) {
      int middle = (passed + failed) >>> 1;
      if (test.test(ascending.get(middle).version())) {
        passed = middle + 1;
      } else {
        failed = middle;
      }
    }
    return ascending.subList(0, passed);
  }
}
