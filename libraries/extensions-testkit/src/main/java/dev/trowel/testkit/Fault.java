package dev.trowel.testkit;

/** What a {@link FaultInjector} can do when a request arrives. */
public enum Fault {
  /** The process dies before the request is sent: neither it nor any later one arrives. */
  STOP_BEFORE,
  /** The server carries the request out, and the process dies before it reads the answer. */
  STOP_AFTER,
  /**
   * The process dies before the request is sent, and the next process first sees the cluster as it
   * was at {@link FaultInjector#rememberView}, and then slowly every change since.
   */
  STOP_INTO_OLD_VIEW,
  /** The connection breaks before the server has the request. */
  LOSE_REQUEST,
  /** The server carries the request out, and the connection breaks. */
  LOSE_RESPONSE,
  /** The request is never answered. */
  HANG,
  /** The server carries the request out, and its answer stalls after the headers. */
  STALL_RESPONSE,
  /** The answer is 401. */
  UNAUTHORIZED,
  /** The answer is 403. */
  FORBIDDEN,
  /** The answer is 409. */
  CONFLICT,
  /** The answer is 410. */
  GONE,
  /** The answer is 422. */
  INVALID,
  /** The answer is 429, and asks for a pause of one second. */
  TOO_MANY_REQUESTS,
  /** The answer is 500. */
  SERVER_ERROR,
  /** The answer is 503. */
  UNAVAILABLE,
  /** The open watches hold their events back for a moment. */
  DELAY_WATCHES,
  /** The open watches stay open and never forward anything again. */
  FREEZE_WATCHES,
  /** The connections of the open watches break. */
  CUT_WATCHES,
  /** The open watches end with 410 Gone. */
  EXPIRE_WATCHES,
  /** The open watches bring an event that is not JSON. */
  GARBLE_WATCHES;

  /** Whether it strikes the open watches, and not the request that has arrived. */
  boolean strikesWatches() {
    return switch (this) {
      case DELAY_WATCHES, FREEZE_WATCHES, CUT_WATCHES, EXPIRE_WATCHES, GARBLE_WATCHES -> true;
      default -> false;
    };
  }
}
