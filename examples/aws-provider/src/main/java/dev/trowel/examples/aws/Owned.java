package dev.trowel.examples.aws;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.Filter;
import software.amazon.awssdk.services.ec2.model.Tag;
import software.amazon.awssdk.services.ec2.model.TagSpecification;

/**
 * A shoot's resources. AWS assigns their ids, so each gets its tags in the request that creates it
 * and is found by them again. So no crash can lose one.
 *
 * @param shoot its namespace in the seed, with which all names start
 */
record Owned(Session session, String shoot) {
  /** Older versions of provider-aws wrote 1. The value {@code shared} gives no ownership. */
  private static final List<String> OWNING = List.of("owned", "1");

  /** How the names end. Users also tag their own subnets, for load balancers. */
  private static final String SUFFIX =
      "(-nodes|-(nodes|public-utility|private-utility|eip-natgw|natgw)-z\\d+|-private-[a-z]+-.+-\\d.*|-gw-.+)?";

  Ec2Client ec2() {
    return session.ec2();
  }

  String tagKey() {
    return "kubernetes.io/cluster/" + shoot;
  }

  /** Whether it is the tag that Kubernetes gives to what it makes for the shoot's Services. */
  boolean isOwnedTag(String key, @Nullable String value) {
    return key.equals(tagKey()) && "owned".equals(value);
  }

  /** Those that match a filter of EC2, whoever made them. */
  <T> List<T> where(Ec2Kind<T> kind, String filter, String... values) {
    Filter matching = Filter.builder().name(filter).values(values).build();
    return Streams.stream(kind.list().apply(ec2(), matching)).toList();
  }

  /** With the tag and a name of ours. */
  <T> List<T> all(Ec2Kind<T> kind) {
    return where(kind, "tag:" + tagKey(), OWNING.toArray(String[]::new)).stream()
        .filter(found -> isOurs(kind, found))
        .toList();
  }

  <T> boolean isOurs(Ec2Kind<T> kind, T resource) {
    return kind.nameOf(resource).matches(Pattern.quote(shoot) + SUFFIX)
        && kind.tags().apply(resource).stream()
            .anyMatch(tag -> tag.key().equals(tagKey()) && OWNING.contains(tag.value()));
  }

  /** A bastion's resources need no tag, since provider-aws gives them only their names. */
  <T> List<T> named(Ec2Kind<T> kind, String name) {
    return (name.matches(".*-(bastion|bsg)") ? where(kind, "tag:Name", name) : all(kind))
        .stream().filter(found -> kind.nameOf(found).equals(name)).toList();
  }

  <T> Optional<T> find(Ec2Kind<T> kind, String name) {
    return named(kind, name).stream().findFirst();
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
}
