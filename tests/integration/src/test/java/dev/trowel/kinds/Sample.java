package dev.trowel.kinds;

import dev.trowel.core.Actuator;
import dev.trowel.core.controller.ExtensionControllerBuilder;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationType;
import dev.trowel.infrastructure.Infrastructure;
import dev.trowel.infrastructure.InfrastructureController;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.TestSeed;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A kind, its builder, and the least spec that Gardener's CRD accepts. */
public record Sample<R extends ExtensionResource<?, ?>>(
    Class<R> type,
    BiFunction<String, Actuator<R>, ExtensionControllerBuilder<R>> builder,
    String fields) {
  static final Sample<Infrastructure> INFRASTRUCTURE =
      new Sample<>(Infrastructure.class, InfrastructureController::builder, "");
  static final Sample<BackupBucket> BUCKET =
      new Sample<>(BackupBucket.class, BackupBucketController::builder, "");
  static final Sample<BackupEntry> ENTRY =
      new Sample<>(BackupEntry.class, BackupEntryController::builder, "bucketName: b");
  static final Sample<Bastion> BASTION =
      new Sample<>(
          Bastion.class,
          BastionController::builder,
          "userData: aGk=, ingress: [{ipBlock: {cidr: 192.0.2.0/24}}]");
  static final Sample<ContainerRuntime> RUNTIME =
      new Sample<>(
          ContainerRuntime.class,
          ContainerRuntimeController::builder,
          "binaryPath: /bin, workerPool: {name: a, selector: {}}");
  static final Sample<ControlPlane> CONTROL_PLANE =
      new Sample<>(ControlPlane.class, ControlPlaneController::builder, "");
  static final Sample<DNSRecord> RECORD =
      new Sample<>(
          DNSRecord.class,
          DNSRecordController::builder,
          "name: api.example.com, recordType: A, values: [192.0.2.1]");
  static final Sample<Extension> EXTENSION =
      new Sample<Extension>(Extension.class, ExtensionController::builder, "");
  static final Sample<Network> NETWORK =
      new Sample<>(
          Network.class,
          NetworkController::builder,
          "podCIDR: 100.96.0.0/11, serviceCIDR: 100.64.0.0/13");
  static final Sample<OperatingSystemConfig> SYSTEM =
      new Sample<>(
          OperatingSystemConfig.class,
          OperatingSystemConfigController::builder,
          "purpose: provision");
  static final Sample<SelfHostedShootExposure> EXPOSURE =
      new Sample<>(
          SelfHostedShootExposure.class,
          SelfHostedShootExposureController::builder,
          "port: 443, endpoints: [{nodeName: a, addresses: [{type: InternalIP, address:"
              + " 192.0.2.1}]}]");
  static final Sample<Worker> WORKER =
      new Sample<>(Worker.class, WorkerController::builder, "pools: []");

  static Stream<Sample<?>> all() {
    return Stream.of(
        INFRASTRUCTURE,
        BUCKET,
        ENTRY,
        BASTION,
        RUNTIME,
        CONTROL_PLANE,
        RECORD,
        EXTENSION,
        NETWORK,
        SYSTEM,
        EXPOSURE,
        WORKER);
  }

  /** After a failure it waits for the next request. */
  ExtensionControllerBuilder<R> with(Actuator<R> actuator) {
    return builder.apply("acme", actuator).backoff(Duration.ofHours(1), Duration.ofHours(1));
  }

  /** Starts a controller, and returns its actuator. */
  Recorder<R> start(TestSeed seed) {
    Recorder<R> actuator = new Recorder<>();
    seed.start(with(actuator).build());
    return actuator;
  }

  /** The least spec of a kind, with further fields such as its type. */
  public static String specOf(Class<?> kind, String further) {
    return all()
        .filter(it -> it.type == kind)
        .map(it -> "{" + further + ", " + it.fields + "}")
        .findFirst()
        .orElseThrow();
  }

  String spec() {
    return "{type: acme, " + fields + "}";
  }

  R create(Gardenlet shoot) {
    return shoot.create(type, spec());
  }

  R created(Gardenlet shoot) {
    return shoot.awaitSucceeded(create(shoot), OperationType.CREATE);
  }

  @Override
  public String toString() {
    return type.getSimpleName();
  }
}
