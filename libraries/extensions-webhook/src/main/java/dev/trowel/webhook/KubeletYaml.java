package dev.trowel.webhook;


import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.manifest.Yaml;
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
              + "|[-+]?(\\.[\\d_]+|\\d[\\d_]*(:\\d\\d?)*+(\\.[\\d_]*)?)(e[-+]?\\d+)?|[-+]?0[xob][\\da-f_]+|\\d{4}-\\d\\d?-\\d\\d?([t"
              + " ].*)?|(?s:.*[\\x85\\u2028\\u2029].*)");

  private static final DumpSettings SETTINGS = DumpSettings.builder().build();

  private KubeletYaml() {}

  static ObjectNode read(String text) {
    try {
      return Yaml.object("content", text);
    } catch (IllegalArgumentException e) {
      throw new ExtensionException(String.valueOf(e.getMessage()));
    }
  }

  static String write(JsonNode config) {
    return new Present(SETTINGS)
        .emitToString(new Serialize(SETTINGS).serializeOne(node(config)).iterator());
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
    boolean quoted = AMBIGUOUS.matcher(text).matches();
    return new ScalarNode(Tag.STR, text, quoted ? ScalarStyle.DOUBLE_QUOTED : ScalarStyle.PLAIN);
  }
}
