package dev.trowel.examples.aws;

import static com.google.common.base.Suppliers.memoize;

import dev.trowel.components.access.WorkloadIdentity;
import dev.trowel.core.Context;
import dev.trowel.core.SecretData;
import dev.trowel.core.error.WaitTimeoutException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.SdkClient;
import software.amazon.awssdk.core.client.builder.SdkSyncClientBuilder;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.efs.EfsClient;
import software.amazon.awssdk.services.elasticloadbalancing.ElasticLoadBalancingClient;
import software.amazon.awssdk.services.elasticloadbalancingv2.ElasticLoadBalancingV2Client;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.route53.Route53Client;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.Credentials;

/** The SDK's clients for one call of an actuator. Its cancellation ends their requests. */
final class Session implements AutoCloseable {
  private final Aws aws;
  private final Context context;
  private final Region region;
  private final Supplier<AwsCredentials> credentials;
  private final Map<Class<?>, SdkClient> clients = new HashMap<>();
  private final SdkHttpClient http;

  Session(Aws aws, Context context, SecretData secret, String region) {
    this.aws = aws;
    this.context = context;
    this.region = Region.of(Logins.region(region));
    credentials = memoize(() -> signIn(secret));
    http = Apache5HttpClient.create();
    // An interrupt does not end a blocked read.
    context.onCancel(http::close);
  }

  Ec2Client ec2() {
    return client(Ec2Client.class, Ec2Client::builder);
  }

  IamClient iam() {
    return client(IamClient.class, IamClient::builder);
  }

  ElasticLoadBalancingClient classicBalancers() {
    return client(ElasticLoadBalancingClient.class, ElasticLoadBalancingClient::builder);
  }

  ElasticLoadBalancingV2Client balancers() {
    return client(ElasticLoadBalancingV2Client.class, ElasticLoadBalancingV2Client::builder);
  }

  Route53Client route53() {
    return client(Route53Client.class, Route53Client::builder);
  }

  EfsClient files() {
    return client(EfsClient.class, EfsClient::builder);
  }

  S3Client s3() {
    return client(
        S3Client.class, () -> S3Client.builder().forcePathStyle(aws.endpoint().isPresent()));
  }

  /** Waits, at the cost of no worker, until the condition holds. */
  void await(String reasonNotReady, BooleanSupplier condition) throws InterruptedException {
    context.await(
        aws.patience(),
        () -> condition.getAsBoolean() ? Optional.empty() : Optional.of(reasonNotReady));
  }

  /** Deletes something that a resource which was just deleted may still hold for a while. */
  void deleteOnceFree(Runnable deletion) throws InterruptedException {
    deleteOnceFree(deletion, AwsErrors.IN_USE);
  }

  void deleteOnceFree(Runnable deletion, String inUse) throws InterruptedException {
    Runnable ifPresent = () -> AwsErrors.ran(deletion, AwsErrors.ABSENT);
    try {
      await("it is in use", () -> AwsErrors.ran(ifPresent, inUse));
    } catch (WaitTimeoutException stillInUse) {
      ifPresent.run(); // AWS's own error names the resource, and gets a code.
    }
  }

  private AwsCredentials signIn(SecretData secret) {
    Optional<WorkloadIdentity> identity = WorkloadIdentity.of(secret);
    if (identity.isEmpty()) {
      return AwsBasicCredentials.create(Logins.keyId(secret), Logins.secretKey(secret));
    }
    try (StsClient sts = build(StsClient.builder(), AnonymousCredentialsProvider.create())) {
      // They last an hour, and so longer than any call.
      Credentials temporary =
          sts.assumeRoleWithWebIdentity(
                  request ->
                      request
                          .roleArn(Logins.role(identity.get()))
                          .roleSessionName("gardener-provider-aws")
                          .webIdentityToken(identity.get().token(context)))
              .credentials();
      return AwsSessionCredentials.create(
          temporary.accessKeyId(), temporary.secretAccessKey(), temporary.sessionToken());
    }
  }

  private synchronized <
          C extends SdkClient, B extends AwsClientBuilder<B, C> & SdkSyncClientBuilder<B, C>>
      C client(Class<C> type, Supplier<B> builder) {
    return type.cast(
        clients.computeIfAbsent(
            type,
            key -> build(builder.get(), StaticCredentialsProvider.create(credentials.get()))));
  }

  /** Leaves nothing for the SDK to find in the profiles or the metadata service of its host. */
  private <C, B extends AwsClientBuilder<B, C> & SdkSyncClientBuilder<B, C>> C build(
      B builder, AwsCredentialsProvider login) {
    aws.endpoint().ifPresent(builder::endpointOverride);
    return builder
        .httpClient(http)
        .region(region)
        .credentialsProvider(login)
        .defaultsMode(DefaultsMode.STANDARD)
        .overrideConfiguration(
            settings ->
                settings
                    .defaultProfileFile(ProfileFile.aggregator().build())
                    .retryStrategy(AwsErrors.retries(aws.settlingTime().dividedBy(2)))
                    .addExecutionInterceptor(new AwsErrors.Naming()))
        .build();
  }

  @Override
  public synchronized void close() {
    clients.values().forEach(SdkClient::close);
    http.close();
  }
}
