package dev.trowel.webhook.edit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * The lines of Gardener's recorded answers on which Trowel answers otherwise, because Go's answer
 * changes what systemd or a program reads. Each says exactly which part of the answer differs.
 */
final class Departures {
  /**
   * @param change from Gardener's answer to ours, in the form of {@link #describe}
   */
  record Departure(String reason, UnaryOperator<String> change) {}

  static final Map<Integer, Departure> BY_LINE = new HashMap<>();

  private static final String REFUSED = "refused";

  static {
    String reason = "a backslash escapes, and separates no words";
    for (int line : List.of(39, 40, 43, 46)) {
      put(line, reason, "C:»«tmp", "C:\\tmp");
    }

    reason = "quotes hold a word together";
    put(44, reason, "x»«y", "x y");
    put(49, reason, "=b»«c=d\"»«--x=a\u00a0b»«'", "=b c=d\"»«--x=a\u00a0b\\'");
    put(52, reason, "b»«c=d\"»«'x»«y", "b c=d\"\f'x y");

    reason = "a backslash before CR LF continues the line";
    put(55, reason, "\\»«[Service] --v", "\\\n  --v");
    put(65, reason, "\\»«[Service] Next", "\\\nNext");
    put(
        61,
        reason,
        REFUSED,
        "«[Unit] Environment=\"A=9\" \"B=x=y\"»«[Service] Restart=always»"
            + "«[Install] Description=café»«[Install] Seen=1»"
            + "«[Install] ExecStart=/opt/bin/kubelet \\\n    --v=1 \\\n    $KUBELET_EXTRA_ARGS»");
    put(
        89,
        reason,
        REFUSED,
        "«[Unit] ExecStop=/bin/a \\\n  --b»«[Service] Description=café»"
            + "«[Install] ExecStartPre=-/bin/sh -c 'echo # 6; true'»");
    put(
        97,
        reason,
        REFUSED,
        "«[Service] RestartSec=1»«[Service] Description=café»«[Service] Restart=always»"
            + "«[Install] ExecStart=/opt/bin/kubelet \\\n    --v=7 \\\n    $KUBELET_EXTRA_ARGS»"
            + "«[Install] Odd Name=1»«[Install] Environment=\"A=8\" \"B=x=y\"»");

    put(56, "a section's header starts its line", "«[Unit] A=1»", "");
    put(58, "systemd reads long lines", REFUSED, "«[Service] A=" + "x".repeat(2046) + "»");
    put(76, "systemd strips only ASCII white space", "X=y", "X=\u00a0y\u00a0");
    put(88, "a value goes on after a comment", "# inside»«[Service] Next", "Next");

    reason = "a comment is not continued";
    put(60, reason, "«[Unit] Desc", "«[Unit] Hidden=1»«[Unit] Desc");
    put(81, reason, "«[Unit] Desc", "«[Unit] Hidden=1»«[Unit] Desc");

    reason = "an escaped backslash continues no line";
    put(69, reason, "\nNext", "»«[Unit] Next");
    put(92, reason, "\nNext", "»«[Service] Next");

    reason = "an element that is removed does not stay in force through a repeat";
    put(166, reason, "=NodeRestriction»", "=»");
    put(167, reason, "= Priority, »", "=»");
    put(170, reason, "Gamma=false,", "");
    put(178, reason, ",Gamma=false", "");
    put(182, reason, "AlphaTwo=true", "");
    put(184, reason, ";Alpha=false", "");
    put(186, reason, ", Alpha=false", "");
    put(187, reason, ",AlphaTwo=true", "");

    reason = "an empty list gains no empty element";
    put(222, reason, "=,", "=");
    put(230, reason, "=.", "=");
    put(235, reason, "=,", "=");
    put(238, reason, "=,", "=");
    put(239, reason, "=|", "=");
    put(244, reason, "=,", "=");
    put(245, reason, "=|", "=");

    put(240, "an element replaces the other value of its key", "Alpha=true|", "");
  }

  private Departures() {}

  /** A list of words or options as text, with each element in guillemets. */
  static String describe(JsonNode answer) {
    if (answer.has("error")) {
      return REFUSED;
    }
    StringBuilder text = new StringBuilder();
    for (JsonNode it : answer) {
      text.append('«').append(it.isTextual() ? it.asText() : option(it)).append('»');
    }
    return text.toString();
  }

  private static String option(JsonNode it) {
    return "[%s] %s=%s"
        .formatted(
            it.path("section").asText(), it.path("name").asText(), it.path("value").asText());
  }

  private static void put(int line, String reason, String gardeners, String ours) {
    BY_LINE.put(
        line,
        new Departure(
            reason,
            answer -> {
              assertThat(answer).as("Gardener's answer").contains(gardeners);
              return answer.replace(gardeners, ours);
            }));
  }
}
