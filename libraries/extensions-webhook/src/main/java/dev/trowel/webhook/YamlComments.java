package dev.trowel.webhook;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.trowel.core.error.ExtensionException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.comments.CommentLine;
import org.snakeyaml.engine.v2.comments.CommentType;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.scanner.Scanner;
import org.snakeyaml.engine.v2.scanner.ScannerImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.tokens.CommentToken;

/** Carries the comments of a YAML file over to a new version, each above the key it belongs to. */
final class YamlComments {
  /** The path of keys for each line on which a key or an element of its list starts. */
  private final TreeMap<Integer, List<String>> pathsByLine = new TreeMap<>();

  private final ListMultimap<List<String>, String> byPath = LinkedListMultimap.create();

  private YamlComments() {}

  static YamlComments of(String text) {
    YamlComments comments = new YamlComments();
    if (text.contains("#")) {
      try {
        comments.read(text);
      } catch (YamlEngineException e) {
        // Its message would quote the file.
        throw new ExtensionException("its comments cannot be read, and a change would lose them");
      }
    }
    return comments;
  }

  /**
   * Puts each comment above its key, or above the nearest parent of a key that has gone.
   *
   * @return the lines of the comments that belong to no key
   */
  String attachTo(Node root) {
    StringBuilder rest = new StringBuilder();
    for (Map.Entry<List<String>, String> comment : byPath.entries()) {
      nearestKey(root, comment.getKey())
          .ifPresentOrElse(
              key -> putAbove(key, comment.getValue()),
              () -> rest.append('#').append(comment.getValue()).append('\n'));
    }
    return rest.toString();
  }

  private void read(String text) {
    new Compose(LoadSettings.builder().build())
        .composeAllFromString(text)
        .forEach(document -> index(document, List.of()));
    LoadSettings withComments = LoadSettings.builder().setParseComments(true).build();
    Scanner tokens = new ScannerImpl(withComments, new StreamReader(withComments, text));
    List<String> lines = text.replace("\ufeff", "").lines().toList();
    while (tokens.hasNext()) {
      if (tokens.next() instanceof CommentToken comment
          && comment.getCommentType() != CommentType.BLANK_LINE) {
        int line = lineOf(comment.getStartMark());
        boolean standsAlone = lines.get(line).strip().startsWith("#");
        Map.Entry<Integer, List<String>> owner =
            standsAlone ? pathsByLine.ceilingEntry(line) : pathsByLine.floorEntry(line);
        byPath.put(owner == null ? List.of() : owner.getValue(), comment.getValue());
      }
    }
  }

  private void index(Node node, List<String> path) {
    if (node instanceof SequenceNode list) {
      list.getValue().forEach(item -> pathsByLine.putIfAbsent(lineOf(item.getStartMark()), path));
    } else if (node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        // A line that is known already is reached through an alias, or has several keys.
        if (entry.getKeyNode() instanceof ScalarNode key
            && !pathsByLine.containsKey(lineOf(key.getStartMark()))) {
          List<String> below = Stream.concat(path.stream(), Stream.of(key.getValue())).toList();
          pathsByLine.put(lineOf(key.getStartMark()), below);
          index(entry.getValueNode(), below);
        }
      }
    }
  }

  private static Optional<Node> nearestKey(Node node, List<String> path) {
    if (path.isEmpty() || !(node instanceof MappingNode mapping)) {
      return Optional.empty();
    }
    return mapping.getValue().stream()
        .filter(
            it -> it.getKeyNode() instanceof ScalarNode key && key.getValue().equals(path.get(0)))
        .findFirst()
        .map(
            it ->
                nearestKey(it.getValueNode(), path.subList(1, path.size()))
                    .orElse(it.getKeyNode()));
  }

  private static void putAbove(Node key, String comment) {
    if (key.getBlockComments() == null) {
      key.setBlockComments(new ArrayList<>());
    }
    key.getBlockComments()
        .add(new CommentLine(Optional.empty(), Optional.empty(), comment, CommentType.BLOCK));
  }

  private static int lineOf(Optional<Mark> mark) {
    return mark.orElseThrow().getLine();
  }
}
