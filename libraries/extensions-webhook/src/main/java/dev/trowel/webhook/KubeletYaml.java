package dev.trowel.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.manifest.Yaml;
import java.util.Map;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.api.lowlevel.Serialize;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** The kubelet's configuration file: YAML 1.1, written in Gardener's layout with sorted keys. */
final class KubeletYaml {
  /** Text that the kubelet would read as something else if it had no quotes. */
  private static final Pattern AMBIGUOUS =
      Pattern.compile(
          "(?i)|~|null|y|n|yes|no|on|off|true|false|<<|[-+]?\\.(inf|nan)"
              + "|\\d{4}-\\d\\d?-\\d\\d?([t ].*)?|(?s:.*[\\x85\\u2028\\u2029].*)");

  /** The kubelet's parser drops all underscores before it tries to read a number. */
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?i)[-+]?((\\.\\d*|\\d+(:\\d\\d?)*+(\\.\\d*)?)(e[-+]?\\d+)?|0[xob][-+]?[\\da-f]*)");

  /** Gardener's file has 3 KiB. A parsed file takes hundreds of times its size. */
  private static final int LARGEST = 256 << 10;

  private static final DumpSettings SETTINGS = DumpSettings.builder().setDumpComments(true).build();

  private KubeletYaml() {}

  static ObjectNode read(String text) {
    if (text.length() > LARGEST) {
      throw new ExtensionException("it exceeds the limit of %s KiB".formatted(LARGEST >> 10));
    }
    if (!UTF_8.newEncoder().canEncode(text)) {
      throw new ExtensionException("it is not UTF-8, so the kubelet cannot read it");
    }
    try {
      return Yaml.object("content", text);
    } catch (IllegalArgumentException e) {
      throw new ExtensionException(String.valueOf(e.getMessage()));
    }
  }

  /** The text of a configuration, with the comments of the text that it was read from. */
  static String write(JsonNode config, String original) {
    Node root = node(config);
    String atEnd = YamlComments.of(original).attachTo(root);
    return new Present(SETTINGS).emitToString(new Serialize(SETTINGS).serializeOne(root).iterator())
        + atEnd;
  }

  private static Node node(JsonNode json) {
    return switch (json.getNodeType()) {
      case OBJECT ->
          new MappingNode(
              Tag.MAP,
              json.propertyStream()
                  .sorted(Map.Entry.comparingByKey())
                  .map(field -> new NodeTuple(text(field.getKey()), node(field.getValue())))
                  .toList(),
              FlowStyle.BLOCK);
      case ARRAY ->
          new SequenceNode(
              Tag.SEQ, json.valueStream().map(KubeletYaml::node).toList(), FlowStyle.BLOCK);
      case STRING -> text(json.textValue());
      default -> {
        String literal = json.asText();
        Tag tag = SETTINGS.getSchema().getScalarResolver().resolve(literal, true);
        yield new ScalarNode(tag, literal, ScalarStyle.PLAIN);
      }
    };
  }

  private static Node text(String text) {
    boolean number =
        !text.equals(".")
            && !text.startsWith("_")
            && NUMBER.matcher(text.replace("_", "")).matches();
    boolean quoted = number || AMBIGUOUS.matcher(text).matches();
    return new ScalarNode(Tag.STR, text, quoted ? ScalarStyle.DOUBLE_QUOTED : ScalarStyle.PLAIN);
  }
}
