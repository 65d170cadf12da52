package dev.trowel.examples.dns;

import dev.trowel.core.controller.Controller;
import dev.trowel.kinds.DNSRecordController;
import dev.trowel.runner.ExtensionRunner;

/** Serves DNSRecords of the type {@code rfc2136}. */
public final class DnsProvider {
  private DnsProvider() {}

  static Controller controller() {
    return DNSRecordController.builder("rfc2136", new DnsActuator()).build();
  }

  /** Takes the runner's flags. */
  public static void main(String[] args) {
    ExtensionRunner.named("provider-rfc2136").with(controller()).run(args);
  }
}
