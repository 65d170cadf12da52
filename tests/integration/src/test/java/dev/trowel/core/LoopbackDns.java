package dev.trowel.core;

import static com.google.common.base.Preconditions.checkState;

import dev.trowel.core.ownership.TxtResolver;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Section;
import org.xbill.DNS.TXTRecord;

/** A DNS server on loopback that knows TXT records. */
final class LoopbackDns implements AutoCloseable {
  private final DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());
  private final Map<String, List<String>> records = new ConcurrentHashMap<>();

  LoopbackDns() throws SocketException {
    new Thread(this::serve, "dns").start();
  }

  /** Gives a name one record, which consists of these strings. */
  void set(String name, String... strings) {
    records.put(name + ".", List.of(strings));
  }

  TxtResolver resolver() {
    return TxtResolver.using((InetSocketAddress) socket.getLocalSocketAddress());
  }

  private void serve() {
    while (!socket.isClosed()) {
      try {
        DatagramPacket packet = new DatagramPacket(new byte[512], 512);
        socket.receive(packet);
        packet.setData(answer(new Message(packet.getData())).toWire());
        socket.send(packet);
      } catch (IOException e) {
        checkState(socket.isClosed(), "the DNS server failed: %s", e);
      }
    }
  }

  private Message answer(Message query) {
    Message answer = new Message(query.getHeader().getID());
    answer.getHeader().setFlag(Flags.QR);
    answer.addRecord(query.getQuestion(), Section.QUESTION);
    Name name = query.getQuestion().getName();
    List<String> strings = records.get(name.toString());
    if (strings == null) {
      answer.getHeader().setRcode(Rcode.NXDOMAIN);
    } else {
      answer.addRecord(new TXTRecord(name, DClass.IN, 0, strings), Section.ANSWER);
    }
    return answer;
  }

  @Override
  public void close() {
    socket.close();
  }
}
