package dev.trowel.core.internal.shared.error;

import java.net.UnknownHostException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one exception in a chain of causes says. An exception is foreign code: any of its methods
 * may throw, and its causes may run in a circle or never end.
 *
 * @param message null if it has none
 */
record Link(Throwable source, @Nullable String message) {
  private static final int LONGEST_CHAIN = 10_000;

  /** An exception and its causes, up to the first that was seen before. */
  static List<Link> chain(Throwable thrown, Set<Throwable> seen) {
    List<Link> links = new ArrayList<>();
    for (Throwable link = thrown;
        link != null && seen.size() < LONGEST_CHAIN && seen.add(link);
        link = ask(link::getCause)) {
      links.add(new Link(link, ask(link::getMessage)));
    }
    return links;
  }

  /** What foreign code returns; null if it throws. */
  static <T> @Nullable T ask(Supplier<@Nullable T> foreign) {
    try {
      return foreign.get();
    } catch (Throwable unusable) {
      return null;
    }
  }

  /** What this link adds to the message of its cause; perhaps nothing. */
  String ownMessage() {
    Throwable cause = ask(source::getCause);
    if (message == null) {
      return cause == null ? source.getClass().getName() : "";
    }
    if (cause != null && message.equals(ask(cause::toString))) {
      return ""; // A bare wrapper.
    }
    // The message of these is only the name of a path, a host, a class, a method or a heap; what
    // went wrong is in the class.
    boolean bareName =
        source instanceof UnknownHostException
            || source instanceof LinkageError
            || source instanceof ReflectiveOperationException
            || source instanceof VirtualMachineError
            || (source instanceof FileSystemException file && ask(file::getReason) == null);
    return bareName ? source.getClass().getSimpleName() + ": " + message : message;
  }
}
