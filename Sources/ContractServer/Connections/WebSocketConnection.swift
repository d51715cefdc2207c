import ContractCore
import ContractThreads

/// Carries a `SocketSession`'s messages in frames, on the thread of the connection that was upgraded.
struct WebSocketConnection {
  private let socket: Socket
  private let dispatcher: RequestDispatcher
  private let mailbox: Mailbox<SocketSession.Progress>
  private var parser: FrameParser
  private var session: SocketSession
  private let age = Stopwatch()
  private var silence = Stopwatch()
  private var sincePing = Stopwatch()

  private var limits: ServerLimits { dispatcher.options.limits }

  init?(
    _ socket: Socket, to dispatcher: RequestDispatcher, opening: HTTPRequest, _ subprotocol: Subprotocol,
    input: ByteQueue
  ) {
    guard let mailbox = Mailbox<SocketSession.Progress>() else { return nil }
    self.socket = socket
    self.dispatcher = dispatcher
    self.mailbox = mailbox
    parser = FrameParser(input: input, limits: dispatcher.options.limits)
    session = SocketSession(subprotocol, opening: opening, at: dispatcher, mailbox: mailbox)
  }

  mutating func run() {
    defer { session.stopAll() }
    do {
      while try turn() {}
    } catch {
      if error.code != 1000 {
        dispatcher.report(unread: "on a WebSocket, \(error.reason)", error.isForStalling ? .warning : .error)
      }
      close(error)
    }
  }

  private mutating func close(_ closeFrame: CloseFrame?) {
    session.stopAll()
    socket.write(Frame.close(closeFrame).bytes)
    socket.finish()
  }

  /// Whether the connection goes on.
  private mutating func turn() throws(CloseFrame) -> Bool {
    while let frame = try parser.next() {
      switch frame {
      case .message(let text): guard send(try session.receive(text)) else { return false }
      case .ping(let payload): guard socket.write(Frame.pong(payload).bytes) else { return false }
      case .pong: break
      case .close(let closeFrame):
        close(closeFrame)
        return false
      }
    }
    for progress in mailbox.take() {
      switch session.output(for: progress) {
      case .messages(let messages): guard send(messages) else { return false }
      case .drop: return false
      case .close(let closeFrame):
        close(closeFrame)
        return false
      }
    }
    try keepTime()
    switch socket.read(orUntil: mailbox.bell) {
    case .bytes(let bytes):
      parser.input.append(bytes)
      silence = Stopwatch()
    case .nothingYet: break
    case .closed, .broken: return false
    }
    return true
  }

  private mutating func keepTime() throws(CloseFrame) {
    if !session.isOpen, age.seconds > limits.stall { throw CloseFrame(4408, "connection_init didn't come in time") }
    if !parser.isBetweenMessages, silence.seconds > limits.stall {
      throw CloseFrame(1008, "the rest of a message didn't come in time")
    }
    // A client that has vanished is found out only by a write.
    guard sincePing.seconds > limits.backlog else { return }
    sincePing = Stopwatch()
    socket.write(Frame.ping([]).bytes)
    _ = send(session.keepAlive)
  }

  private func send(_ messages: [[UInt8]]) -> Bool { socket.write(messages.flatMap { Frame.message($0).bytes }) }
}

extension CloseFrame {
  fileprivate var isForStalling: Bool { code == 4408 || code == 1008 }
}
