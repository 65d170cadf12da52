package dev.trowel.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.trowel.core.Surroundings;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.internal.shared.text.LosslessText;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.ResultField;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The request for the files and systemd units on a pool's nodes, or for the user data of its new
 * machines.
 */
@Group(ExtensionResource.GROUP)
@Version(ExtensionResource.VERSION)
public final class OperatingSystemConfig
    extends ExtensionResource<OperatingSystemConfig.Spec, OperatingSystemConfig.Status>
    implements Namespaced {
  /** The user data of a new machine. It is stored in a Secret, never in the status. */
  public static final ResultField<byte[]> USER_DATA =
      ResultField.handled(OperatingSystemConfig.class, "userData");

  /**
   * The units that the extension adds. A successful call that sets none removes the earlier ones.
   */
  public static final ResultField<List<Unit>> UNITS =
      ResultField.handled(OperatingSystemConfig.class, "extensionUnits");

  /**
   * The files that the extension adds. A successful call that sets none removes the earlier ones.
   */
  public static final ResultField<List<File>> FILES =
      ResultField.handled(OperatingSystemConfig.class, "extensionFiles");

  /**
   * The way that a node updates its system in place. A successful call that does not set it removes
   * the earlier value.
   */
  public static final ResultField<InPlaceUpdates> IN_PLACE_UPDATES =
      ResultField.handled(OperatingSystemConfig.class, "inPlaceUpdates");

  /**
   * A systemd unit.
   *
   * @param name such as {@code kubelet.service}
   * @param command such as {@code start}
   * @param enable whether it is enabled
   * @param content the unit file
   * @param dropIns additions to the unit file
   * @param filePaths the files whose change restarts it
   */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Unit(
      String name,
      @Nullable String command,
      @Nullable Boolean enable,
      @Nullable String content,
      List<DropIn> dropIns,
      List<String> filePaths) {
    /** Fills in what is absent and copies the collections. */
    public Unit {
      name = requireNonNullElse(name, "");
      dropIns = List.copyOf(dropIns);
      filePaths = List.copyOf(filePaths);
    }
  }

  /** An addition to a unit file, with its own file name and its text. */
  public record DropIn(String name, String content) {
    /** Fills in what is absent. */
    public DropIn {
      name = requireNonNullElse(name, "");
      content = requireNonNullElse(content, "");
    }
  }

  /**
   * A file on the nodes.
   *
   * @param path where it lies
   * @param permissions such as {@code 0644}
   * @param content what it holds
   * @param hostName the one node that gets it, if not all do
   */
  public record File(
      String path, @Nullable Integer permissions, Content content, @Nullable String hostName) {
    /** Fills in what is absent. */
    public File {
      path = requireNonNullElse(path, "");
    }

    /**
     * Returns a file with this text, in base64.
     *
     * @param permissions such as {@code 0644}
     */
    public static File of(String path, int permissions, String text) {
      Inline inline = Inline.of(text, "b64");
      return new File(path, permissions, new Content(inline, null, null, null), null);
    }
  }

  /**
   * The content of a file. Set one of {@code inline}, {@code secretRef} and {@code imageRef}.
   *
   * @param inline the content itself
   * @param secretRef a value of a Secret
   * @param imageRef a file of a container image
   * @param transmitUnencoded whether it stays plain text in the user data
   */
  public record Content(
      @Nullable Inline inline,
      @Nullable SecretKey secretRef,
      @Nullable ImageFile imageRef,
      @Nullable Boolean transmitUnencoded) {}

  /**
   * Content that is given in place.
   *
   * @param encoding {@code b64}, or empty for plain text
   * @param data the content
   */
  public record Inline(String encoding, String data) {
    /** Fills in what is absent. */
    public Inline {
      encoding = requireNonNullElse(encoding, "");
      data = requireNonNullElse(data, "");
    }

    /**
     * Encodes bytes as content. Bytes that are not UTF-8 always become base64, since plain content
     * would lose them.
     *
     * @throws ExtensionException if the encoding is unknown
     */
    public static Inline of(byte[] bytes, String encoding) {
      String text = new String(bytes, UTF_8);
      return isPlain(encoding) && Arrays.equals(text.getBytes(UTF_8), bytes)
          ? new Inline(encoding, text)
          : new Inline("b64", Base64.getEncoder().encodeToString(bytes));
    }

    /** Encodes text as content. This is the reverse of {@link #text}. */
    public static Inline of(String text, String encoding) {
      return of(LosslessText.encode(text), encoding);
    }

    /**
     * Returns the decoded content. Base64 needs its padding, and may have line breaks.
     *
     * @throws ExtensionException if the encoding is unknown, or the data does not fit it
     */
    public byte[] bytes() {
      if (isPlain(encoding)) {
        return data.getBytes(UTF_8);
      }
      String joined = data.replace("\r", "").replace("\n", "");
      if (joined.length() % 4 != 0) {
        throw notBase64();
      }
      try {
        return Base64.getDecoder().decode(joined);
      } catch (IllegalArgumentException e) {
        throw notBase64();
      }
    }

    /**
     * Returns the {@link #bytes}, read as UTF-8. A byte that is not UTF-8 becomes a placeholder,
     * which {@link #of(String, String)} and {@link File#of} turn back into the original byte.
     */
    public String text() {
      return LosslessText.decode(bytes());
    }

    private static boolean isPlain(String encoding) {
      if (!encoding.isEmpty() && !encoding.equals("b64")) {
        throw new ExtensionException("the encoding must be empty or \"b64\"");
      }
      return encoding.isEmpty();
    }

    private static ExtensionException notBase64() {
      return new ExtensionException("the data is not padded standard base64");
    }
  }

  /** The value under a key of a Secret in the object's namespace. */
  public record SecretKey(String name, String dataKey) {
    /** Fills in what is absent. */
    public SecretKey {
      name = requireNonNullElse(name, "");
      dataKey = requireNonNullElse(dataKey, "");
    }
  }

  /** A file of a container image. */
  public record ImageFile(String image, String filePathInImage) {
    /** Fills in what is absent. */
    public ImageFile {
      image = requireNonNullElse(image, "");
      filePathInImage = requireNonNullElse(filePathInImage, "");
    }
  }

  /** How a node's operating system is updated without replacing the node. */
  public record InPlaceUpdates(@Nullable OsUpdate osUpdate) {}

  /** A program to run on the node, and its arguments. */
  public record OsUpdate(String command, List<String> args) {
    /** Fills in what is absent and copies the collections. */
    public OsUpdate {
      command = requireNonNullElse(command, "");
      args = List.copyOf(args);
    }
  }

  /** The Secret that holds the user data, under the key {@code cloud_config}. */
  public record CloudConfig(@Nullable ObjectKey secretRef) {}

  /**
   * The spec fields that only this kind has.
   *
   * @param purpose {@code provision} for the user data of a new machine, or {@code reconcile}
   * @param units the systemd units
   * @param files the files
   */
  public record Spec(String purpose, List<Unit> units, List<File> files) {
    /** Fills in what is absent and copies the collections. */
    public Spec {
      purpose = requireNonNullElse(purpose, "");
      units = List.copyOf(units);
      files = List.copyOf(files);
    }
  }

  /**
   * The status fields that only this kind has.
   *
   * @param cloudConfig where the user data is
   * @param extensionUnits see {@link #UNITS}
   * @param extensionFiles see {@link #FILES}
   * @param inPlaceUpdates see {@link #IN_PLACE_UPDATES}
   */
  public record Status(
      @Nullable CloudConfig cloudConfig,
      List<Unit> extensionUnits,
      List<File> extensionFiles,
      @Nullable InPlaceUpdates inPlaceUpdates) {
    /** Copies the collections. */
    public Status {
      extensionUnits = List.copyOf(extensionUnits);
      extensionFiles = List.copyOf(extensionFiles);
    }
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  OperatingSystemConfig(RawJson json) {
    super(json, Spec.class, Status.class);
  }

  /**
   * Returns whether this asks for the {@link #USER_DATA} of new machines, and not for a running
   * node.
   */
  public boolean provisions() {
    return spec().purpose().equals("provision");
  }

  /** Returns the provisioning script with only this object's files and units. */
  public byte[] provisioningScript(Surroundings context) {
    return provisioningScript(context, List.of(), "");
  }

  /**
   * Returns a bash script for {@link #USER_DATA}. It writes the files and the units, runs the
   * commands, and starts the units. It stops at the first failure, and does nothing once it has
   * succeeded.
   *
   * <p>Paths, names and contents stay data in the script, whatever they hold. For a test, the
   * variable {@code PROVISION_ROOT} names a directory that it writes to in place of {@code /}.
   *
   * @param context reads the Secrets that files refer to
   * @param furtherFiles the extension's own files
   * @param commands bash code, which is taken as it is. Pass a user's text in a file instead.
   * @throws ExtensionException if a file or a unit cannot be written; it names which
   */
  public byte[] provisioningScript(Surroundings context, List<File> furtherFiles, String commands) {
    return ProvisioningScript.of(spec(), furtherFiles, commands, context::secret).getBytes(UTF_8);
  }
}
