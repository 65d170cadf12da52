package dev.trowel.kinds;

import dev.trowel.core.controller.Controller;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.testkit.ActuatorContract;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The contract and the fault sweep, for the kinds with hooks. */
@Tag("slow")
class SweepTest {
  abstract static class Contract<R extends ExtensionResource<?, ?>> extends ActuatorContract<R> {
    private final Set<String> cloud = ConcurrentHashMap.newKeySet();
    private final Sample<R> kind;
    private final Recorder.Behaviour<R> results;

    Contract(Sample<R> kind, Recorder.Behaviour<R> results) {
      this.kind = kind;
      this.results = results;
    }

    @Test
    void survivesFaults() {
      sweepFaults();
    }

    @Override
    protected Class<R> kind() {
      return kind.type();
    }

    @Override
    protected Controller controller() {
      Recorder<R> actuator = new Recorder<>();
      Recorder.Behaviour<R> build =
          (resource, context) -> {
            cloud.add(resource.name());
            results.act(resource, context);
          };
      actuator.on("reconcile", build);
      actuator.on("restore", build);
      actuator.on("delete", (resource, context) -> cloud.remove(resource.name()));
      return kind.builder().apply("acme", actuator).build();
    }

    @Override
    protected String spec() {
      return kind.spec();
    }

    @Override
    protected Set<String> cloudResources(String namespace) {
      return Set.copyOf(cloud);
    }
  }

  @Nested
  class Buckets extends Contract<BackupBucket> {
    Buckets() {
      super(Sample.BUCKET, (bucket, context) -> context.secret());
    }
  }

  @Nested
  class Entries extends Contract<BackupEntry> {
    Entries() {
      super(Sample.ENTRY, (entry, context) -> {});
    }
  }

  @Nested
  class ControlPlanes extends Contract<ControlPlane> {
    ControlPlanes() {
      super(Sample.CONTROL_PLANE, (plane, context) -> context.set(ControlPlane.REQUEUE, false));
    }
  }

  @Nested
  class Records extends Contract<DNSRecord> {
    Records() {
      super(Sample.RECORD, (record, context) -> context.set(DNSRecord.ZONE, "example.com"));
    }
  }

  @Nested
  class Systems extends Contract<OperatingSystemConfig> {
    Systems() {
      super(Sample.SYSTEM, OperatingSystemConfigTest::results);
    }
  }

  @Nested
  class Exposures extends Contract<SelfHostedShootExposure> {
    Exposures() {
      super(
          Sample.EXPOSURE,
          (exposure, context) ->
              context.set(
                  SelfHostedShootExposure.INGRESS, List.of(new Endpoint(null, "lb.example.com"))));
    }
  }
}
