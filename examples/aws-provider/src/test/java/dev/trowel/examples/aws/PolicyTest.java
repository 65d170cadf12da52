package dev.trowel.examples.aws;

import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reads the calls from the compiled provider, so that it also sees those that no test reaches. */
@Tag("slow")
class PolicyTest {
  /** What Gardener's docs tell users to allow: for a shoot, for backups, and for Route 53. */
  private static final List<String> GARDENERS =
      words(
          """
          autoscaling:* ec2:* elasticloadbalancing:* iam:GetInstanceProfile iam:GetPolicy iam:GetPolicyVersion
          iam:GetRole iam:GetRolePolicy iam:ListPolicyVersions iam:ListRolePolicies iam:ListAttachedRolePolicies
          iam:ListInstanceProfilesForRole iam:CreateInstanceProfile iam:CreatePolicy iam:CreatePolicyVersion
          iam:CreateRole iam:CreateServiceLinkedRole iam:AddRoleToInstanceProfile iam:AttachRolePolicy
          iam:DetachRolePolicy iam:RemoveRoleFromInstanceProfile iam:DeletePolicy iam:DeletePolicyVersion
          iam:DeleteRole iam:DeleteRolePolicy iam:DeleteInstanceProfile iam:PutRolePolicy iam:PassRole
          iam:UpdateAssumeRolePolicy
          s3:*
          route53:ListResourceRecordSets route53:GetHostedZone route53:ListHostedZones route53:ChangeResourceRecordSets
          """);

  /**
   * The first call is made without credentials. The others delete only what provider-aws has made
   * for a shoot, whose credentials must therefore allow them already.
   */
  private static final List<String> BESIDE_THE_POLICY =
      words(
          "sts:AssumeRoleWithWebIdentity elasticfilesystem:DeleteMountTarget"
              + " elasticfilesystem:DeleteFileSystem");

  private static final Map<String, String> SERVICES =
      Map.of("elasticloadbalancingv2", "elasticloadbalancing", "efs", "elasticfilesystem");
  private static final String SDK = "software/amazon/awssdk/services/";

  private static Set<String> actions;

  @BeforeAll
  static void readCalls() throws Exception {
    Path classes = Path.of("target/classes/dev/trowel/examples/aws");
    StringWriter code = new StringWriter();
    try (Stream<Path> files = Files.list(classes)) {
      String[] args =
          Stream.concat(Stream.of("-v"), files.map(Path::toString)).toArray(String[]::new);
      PrintWriter out = new PrintWriter(code);
      assertThat(ToolProvider.findFirst("javap").orElseThrow().run(out, out, args)).isZero();
    }
    actions =
        matches(SDK + "(\\w+)/\\w+Client\\.(?!builder|close)(\\w+?)(Paginator)?:", code.toString())
            .map(it -> SERVICES.getOrDefault(it.group(1), it.group(1)) + ":" + capital(it.group(2)))
            .collect(toCollection(TreeSet::new));
    // IAM asks for a further right if the request that creates something has tags.
    matches(SDK + "iam/model/Create(\\w+)Request\\$Builder\\.tags", code.toString())
        .forEach(it -> actions.add("iam:Tag" + it.group(1)));
    assertThat(actions).contains("ec2:CreateVpc", "iam:CreateRole", "route53:ListHostedZones");
  }

  @Test
  void thePolicyThatGardenerDocumentsAllowsEachCall() {
    assertThat(actions)
        .filteredOn(action -> !allows(GARDENERS, action))
        .isSubsetOf(BESIDE_THE_POLICY);
  }

  /** S3 names its actions differently from its calls, and is left out. */
  @Test
  void soDoesTheNarrowerPolicyInOurDocs() throws Exception {
    String docs = Files.readString(Path.of(System.getProperty("trowel.root"), "docs/aws.md"));
    List<String> policy = matches("\"(\\w+:[\\w*]+)\"", docs).map(it -> it.group(1)).toList();

    assertThat(actions)
        .filteredOn(action -> !action.startsWith("s3:") && !allows(policy, action))
        .isSubsetOf(BESIDE_THE_POLICY);
  }

  private static boolean allows(List<String> policy, String action) {
    return policy.stream().anyMatch(allowed -> action.matches(allowed.replace("*", ".*")));
  }

  private static Stream<MatchResult> matches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results();
  }

  private static String capital(String word) {
    return word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1);
  }

  private static List<String> words(String text) {
    return List.of(text.strip().split("\\s+"));
  }
}
