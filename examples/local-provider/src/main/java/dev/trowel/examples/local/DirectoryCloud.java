package dev.trowel.examples.local;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Stands in for a cloud's SDK, and knows nothing of Gardener. Thread-safe within one process.
 *
 * <pre>
 * ACCOUNT/account.json            {"token": "…", "networkQuota": 2}
 * ACCOUNT/NETWORK/network.json
 * ACCOUNT/NETWORK/ZONE.subnet     the range, as one line
 * ACCOUNT.buckets/BUCKET/ENTRY/
 * ACCOUNT.machines/OWNER/NAME.machine
 * </pre>
 */
public final class DirectoryCloud {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(SerializationFeature.INDENT_OUTPUT);
  private static final String SUBNET = ".subnet";

  private record Account(String token, int networkQuota) {}

  /** A network. Only the seed that it is attached to works on it. */
  record Network(String cidr, String owner, boolean attached) {}

  /** A machine, which needs a subnet in its zone. */
  record Machine(String network, String zone, String type, String image) {}

  private final Path root;

  /** A cloud in this directory. */
  public DirectoryCloud(Path root) {
    this.root = root;
  }

  /** Opens an account, or changes its token and quota. */
  public synchronized void openAccount(String name, String token, int networkQuota)
      throws IOException {
    write(
        child(root, name).resolve("account.json"),
        JSON.writeValueAsString(new Account(token, networkQuota)));
  }

  static boolean isName(String text) {
    return text.matches("[a-z0-9][a-z0-9-]{0,62}");
  }

  synchronized Session signIn(String name, String token) throws IOException {
    Path file = isName(name) ? root.resolve(name).resolve("account.json") : null;
    Account account =
        file != null && Files.exists(file) ? JSON.readValue(file.toFile(), Account.class) : null;
    if (account == null || !token.equals(account.token())) {
      throw new IOException("AuthFailure: the account does not exist, or the token is wrong");
    }
    return new Session(root.resolve(name), account.networkQuota());
  }

  /** The calls that an account can make. */
  final class Session {
    private final Path account;
    private final int quota;

    private Session(Path account, int quota) {
      this.account = account;
      this.quota = quota;
    }

    Optional<Network> network(String id) throws IOException {
      Path file = child(account, id).resolve("network.json");
      return Files.exists(file)
          ? Optional.of(JSON.readValue(file.toFile(), Network.class))
          : Optional.empty();
    }

    void putNetwork(String id, Network network) throws IOException {
      synchronized (DirectoryCloud.this) {
        Path directory = child(account, id);
        if (!Files.exists(directory)
            && list(account).stream().filter(Files::isDirectory).count() >= quota) {
          throw new IOException(
              "QuotaExceeded: the account has reached its limit of " + quota + " networks");
        }
        write(directory.resolve("network.json"), JSON.writeValueAsString(network));
      }
    }

    void deleteNetwork(String id) throws IOException {
      deleteIfPresent(child(account, id));
    }

    Buckets buckets() {
      return new Buckets(Path.of(account + ".buckets"));
    }

    /** The range of each zone that has a subnet. */
    Map<String, String> subnets(String network) throws IOException {
      Map<String, String> subnets = new TreeMap<>();
      for (Path file : list(child(account, network))) {
        if (file.toString().endsWith(SUBNET)) {
          subnets.put(MoreFiles.getNameWithoutExtension(file), Files.readString(file).strip());
        }
      }
      return subnets;
    }

    void putSubnet(String network, String zone, String cidr) throws IOException {
      write(subnet(network, zone), cidr);
    }

    void deleteSubnet(String network, String zone) throws IOException {
      Files.deleteIfExists(subnet(network, zone));
    }

    void putMachine(String owner, String name, Machine machine) throws IOException {
      if (!Files.exists(subnet(machine.network(), machine.zone()))) {
        throw new IOException(
            "NoSuchSubnet: %s has none in %s".formatted(machine.network(), machine.zone()));
      }
      write(machine(owner, name), JSON.writeValueAsString(machine));
    }

    void deleteMachine(String owner, String name) throws IOException {
      Files.deleteIfExists(machine(owner, name));
    }

    private Path machine(String owner, String name) {
      checkArgument(Buckets.isName(name), "InvalidName: \"%s\" is not the name of a machine", name);
      return child(Path.of(account + ".machines"), owner).resolve(name + ".machine");
    }

    private Path subnet(String network, String zone) {
      return Path.of(child(child(account, network), zone) + SUBNET);
    }
  }

  /** Names come from users, and must not lead out of the directory. */
  private static Path child(Path directory, String name) {
    checkArgument(
        isName(name), "InvalidName: \"%s\" is not the name of an account, network or zone", name);
    return directory.resolve(name);
  }

  private static List<Path> list(Path directory) throws IOException {
    return MoreFiles.listFiles(directory);
  }

  private static void write(Path file, String text) throws IOException {
    MoreFiles.createParentDirectories(file);
    Files.move(
        Files.writeString(Path.of(file + ".new"), text + "\n"),
        file,
        StandardCopyOption.ATOMIC_MOVE);
  }

  static void deleteIfPresent(Path directory) throws IOException {
    if (Files.exists(directory)) {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
