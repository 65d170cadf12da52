package dev.trowel.core.internal.decision;

/** What a kind's hook makes of an operation that is due. */
public enum Verdict {
  /** Carry it out. */
  PROCEED,
  /** Do nothing. */
  STOP,
  /** Let go of the object, with no call and no further status. */
  RELEASE
}
