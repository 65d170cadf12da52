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
    // In a local variable, since the quick compiler would go to memory for a field at each byte.
    int open = depth;
    int at = inString ? endOfString(bytes, from, to) : from;
    if (at > from && !inString && open == 0) {
      return at;
    }
    while (at < to) {
      byte next = bytes[at++];
      if (next == '"') {
        at = endOfString(bytes, at, to);
        if (open == 0 && !inString) {
          return at;
        }
      } else if (next == '{' || next == '[') {
        open++;
      } else if (next == '}' || next == ']') {
        if (--open <= 0) {
          return open == 0 ? at : at - 1;
        }
      } else if (open == 0 && isGap(next)) {
        return at - 1;
      }
    }
    depth = open;
    return -1;
  }

  /** The index after the closing quote, or the end of the piece if the string goes on. */
  private int endOfString(byte[] bytes, int from, int to) {
    int at = escaped ? from + 1 : from;
    while (at < to) {
      byte next = bytes[at++];
      if (next == '"') {
        inString = false;
        escaped = false;
        return at;
      }
      if (next == '\\') {
        at++;
      }
    }
    inString = true;
    escaped = at > to;
    return to;
  }
}
