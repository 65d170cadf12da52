package dev.trowel.interop.landscape;

import com.google.common.net.InetAddresses;
import dev.trowel.core.resource.ObjectKey;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.xbill.DNS.ARecord;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/**
 * Stands in for a seed's CoreDNS: it resolves Services, and asks the {@link NameServer} for its
 * zone.
 */
record ClusterDns(Services services) {
  private static final Pattern SERVICE =
      Pattern.compile("([^.]+)\\.([^.]+)\\.svc\\.cluster\\.local");

  void listen(String address) throws IOException {
    DatagramSocket socket = new DatagramSocket(new InetSocketAddress(address, 53));
    Sockets.inBackground(
        "DNS on " + address,
        () -> {
          while (true) {
            DatagramPacket packet = new DatagramPacket(new byte[1500], 1500);
            socket.receive(packet);
            Sockets.inBackground(
                "DNS query",
                () -> {
                  Message query = new Message(Arrays.copyOf(packet.getData(), packet.getLength()));
                  packet.setData(answerTo(query).toWire());
                  socket.send(packet);
                });
          }
        });
  }

  private Message answerTo(Message query) throws IOException {
    Record question = query.getQuestion();
    if (NameServer.holds(question.getName())) {
      return NameServer.ask(query);
    }
    Message answer = new Message(query.getHeader().getID());
    IntStream.of(Flags.QR, Flags.AA, Flags.RA).forEach(answer.getHeader()::setFlag);
    answer.addRecord(question, Section.QUESTION);
    Matcher name = SERVICE.matcher(question.getName().toString(true));
    Optional<String> address =
        name.matches()
            ? services.addressOf(new ObjectKey(name.group(2), name.group(1)))
            : Optional.empty();
    if (address.isEmpty()) {
      answer.getHeader().setRcode(Rcode.NXDOMAIN);
    } else if (question.getType() == Type.A) {
      answer.addRecord(
          new ARecord(question.getName(), DClass.IN, 1, InetAddresses.forString(address.get())),
          Section.ANSWER);
    }
    return answer;
  }
}
