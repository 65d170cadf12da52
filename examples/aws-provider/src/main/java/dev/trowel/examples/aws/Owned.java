package dev.trowel.examples.aws;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.Tag;
import software.amazon.awssdk.services.ec2.model.TagSpecification;

/**
 * A shoot's resources. AWS assigns their ids, so each gets its tags in the request that creates it
 * and is found by them again. Nothing needs saving, and no crash can lose one.
 *
 * @param shoot its namespace in the seed, with which all names start
 */
record Owned(Session session, String shoot) {
  /** Older versions of provider-aws wrote 1. The value {@code shared} gives no ownership. */
  private static final List<String> OWNING = List.of("owned", "1");

  Ec2Client ec2() {
    return session.ec2();
  }

  String tagKey() {
    return "kubernetes.io/cluster/" + shoot;
  }

  boolean isMark(String key, @Nullable String value) {
    return key.equals(tagKey()) && value != null && OWNING.contains(value);
  }

  /** With the shoot's tag, whoever made them. */
  <T> List<T> tagged(Ec2Kind<T> kind) {
    return Streams.stream(kind.list().apply(ec2(), filter("tag:" + tagKey(), OWNING)))
        .filter(
            found ->
                kind.tags().apply(found).stream().anyMatch(tag -> isMark(tag.key(), tag.value())))
        .toList();
  }

  /** With the tag and a name of ours. Users also tag their own subnets, for load balancers. */
  <T> List<T> all(Ec2Kind<T> kind) {
    return tagged(kind).stream()
        .filter(found -> (kind.nameOf(found) + "-").startsWith(shoot + "-"))
        .toList();
  }

  <T> Optional<T> find(Ec2Kind<T> kind, String name) {
    return tagged(kind).stream().filter(found -> kind.nameOf(found).equals(name)).findFirst();
  }

  <T> T findOrCreate(Ec2Kind<T> kind, String name, Function<TagSpecification, T> create) {
    return find(kind, name).orElseGet(() -> create.apply(tags(kind, name, Map.of())));
  }

  TagSpecification tags(Ec2Kind<?> kind, String name, Map<String, String> further) {
    Map<String, String> all = new TreeMap<>(further);
    all.putAll(Map.of("Name", name, tagKey(), "owned"));
    return TagSpecification.builder()
        .resourceType(kind.type())
        .tags(
            all.entrySet().stream()
                .map(tag -> Tag.builder().key(tag.getKey()).value(tag.getValue()).build())
                .toList())
        .build();
  }

  static Filter filter(String name, List<String> values) {
    return Filter.builder().name(name).values(values).build();
  }
}
