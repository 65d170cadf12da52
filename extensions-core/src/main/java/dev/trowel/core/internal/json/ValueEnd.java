package dev.trowel.core.internal.json;

/**
 * Finds where one JSON value ends, in bytes that may arrive in pieces. It looks only at brackets
 * and strings, so it is several times faster than a parser, and checks nothing.
 */
final class ValueEnd {
  private int depth;
  private boolean inString;
  private boolean escaped;

  /** Whether a byte only stands between values. */
  static boolean isGap(int next) {
    return next == ','
        || next == ':'
        || next == ' '
        || next == '\n'
        || next == '\r'
        || next == '\t';
  }

  /** The index after the value, or -1 if it goes on. The first piece starts with the value. */
  int find(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at++) {
      byte next = bytes[at];
      if (escaped) {
        escaped = false;
      } else if (inString) {
        while (next != '"' && next != '\\' && at + 1 < to) {
          next = bytes[++at];
        }
        escaped = next == '\\';
        inString = next != '"';
        if (!inString && depth == 0) {
          return at + 1;
        }
      } else if (next == '"') {
        inString = true;
      } else if (next == '{' || next == '[') {
        depth++;
      } else if (next == '}' || next == ']') {
        if (--depth <= 0) {
          return depth == 0 ? at + 1 : at;
        }
      } else if (depth == 0 && isGap(next)) {
        return at;
      }
    }
    return -1;
  }
}
