package dev.trowel.core.internal.decision;

/** What an event asks for. */
public enum Trigger {
  /** Nothing. */
  NONE,
  /**
   * A reconcile, unless the request is answered by the time that a worker is free. So no request is
   * served twice.
   */
  IF_OPEN,
  /** A reconcile, although the object may show no request. */
  ALWAYS
}
