package dev.trowel.core.ownership;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.util.Collections;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.naming.CompositeName;
import javax.naming.NamingException;
import javax.naming.directory.Attribute;
import javax.naming.directory.DirContext;
import javax.naming.spi.NamingManager;

/** Resolves with the JDK's DNS client, which needs no library and starts no thread. */
record DnsTxtResolver(String serverUrl) implements TxtResolver {
  /**
   * The JDK separates the strings of a record by blanks, and quotes those that hold a special
   * character.
   */
  private static final Pattern STRING = Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^ ]++)");

  @Override
  @SuppressWarnings({
    "JdkObsolete",
    "BanJNDI"
  }) // The API takes a Hashtable; the context does DNS alone.
  public List<String> lookUp(String domain) throws IOException {
    Hashtable<String, String> environment =
        new Hashtable<>(
            Map.of(
                DirContext.INITIAL_CONTEXT_FACTORY,
                "com.sun.jndi.dns.DnsContextFactory",
                DirContext.PROVIDER_URL,
                serverUrl));
    try {
      // Not an InitialContext, which would take a name such as ldap://host as an address to call.
      DirContext dns = (DirContext) NamingManager.getInitialContext(environment);
      try {
        String relative = CharMatcher.is('.').trimTrailingFrom(domain);
        Attribute records =
            dns.getAttributes(new CompositeName().add(relative), new String[] {"TXT"}).get("TXT");
        return records == null
            ? List.of()
            : Collections.list(records.getAll()).stream()
                .map(record -> unquote(record.toString()))
                .toList();
      } finally {
        dns.close();
      }
    } catch (NamingException e) {
      throw new IOException(e.getExplanation(), e.getRootCause());
    }
  }

  private static String unquote(String record) {
    return STRING
        .matcher(record)
        .results()
        .map(
            string ->
                string.group(1) == null
                    ? string.group(2)
                    : string.group(1).replaceAll("\\\\(.)", "$1"))
        .collect(joining());
  }
}
