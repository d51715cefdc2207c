import ContractCore
import ContractThreads
import Foundation

/// Answers one socket's requests, in order, on a thread of its own.
struct HTTPConnection {
  private let socket: Socket
  private let dispatcher: RequestDispatcher
  private var parser: HTTPRequestParser
  /// Whether the connection ended with a request that the server stop.
  private(set) var asksForShutdown = false

  private var limits: ServerLimits { dispatcher.options.limits }

  init(_ socket: Socket, to dispatcher: RequestDispatcher) {
    self.socket = socket
    self.dispatcher = dispatcher
    parser = HTTPRequestParser(limits: dispatcher.options.limits)
  }

  mutating func run() {
    do {
      while let request = try nextRequest(), try answer(request) {}
    } catch {
      Self.refuse(socket, for: error, at: dispatcher)
      socket.finish()
    }
  }

  static func refuse(_ socket: Socket, for fault: HTTPFault, at dispatcher: RequestDispatcher) {
    // A client that stalls may only have been stopped, as an app is at the end of a test.
    dispatcher.report(unread: fault.message, fault.status == 408 ? .warning : .error)
    socket.write(ResponseHead(of: .error(fault.status, fault.message), to: HTTPRequest(), closes: true).bytes)
  }

  /// Nil once the client has gone, or has been idle for too long.
  private mutating func nextRequest() throws(HTTPFault) -> HTTPRequest? {
    var begun = Stopwatch()
    var silence = begun
    while true {
      switch try parser.next() {
      case .request(let request): return request
      case .expectsContinue:
        socket.write(Array("HTTP/1.1 100 Continue\r\n\r\n".utf8))
        continue
      case .needsMore: break
      }
      let isIdle = parser.isBetweenRequests
      guard isIdle || (silence.seconds < limits.stall && begun.seconds < limits.arrival) else {
        throw HTTPFault(408, "the rest of a request didn't come in time")
      }
      switch socket.read() {
      case .bytes(let bytes):
        parser.input.append(bytes)
        silence = Stopwatch()
        if isIdle { begun = silence }
      case .nothingYet: if isIdle, silence.seconds > limits.idle { return nil }
      case .closed, .broken:
        if !isIdle { dispatcher.report(unread: "its client left before all of it had come", .warning) }
        return nil
      }
    }
  }

  /// Whether the connection goes on.
  private mutating func answer(_ request: HTTPRequest) throws(HTTPFault) -> Bool {
    var request = request
    let dispatcher = try dispatcher.dispatcher(for: &request)
    switch try dispatcher.handle(request, isFromLoopback: socket.isFromLoopback) {
    case .own(let reply, let headers):
      return send(reply, to: request, adding: headers)
    case .shutdown(let reply):
      socket.write(ResponseHead(of: reply, to: request, closes: true).bytes)
      asksForShutdown = true
      return false
    case .upgrade(let handshake):
      guard
        var connection = WebSocketConnection(
          socket, to: dispatcher, opening: request, handshake.subprotocol, input: parser.input)
      else { throw .noRoom }
      socket.write(ResponseHead(of: WireReply(head: .init(status: 101)), to: request, adding: handshake.headers).bytes)
      dispatcher.whileBusy { connection.run() }
      return false
    case .served(let served, .now(let reply), let headers)
    where reply.delay + served.delay <= 0 && reply.laterParts == nil:
      served.finish(with: reply)
      return send(reply, to: request, adding: headers)
    case .served(let served, let response, let headers):
      let mailbox = Mailbox<ReplyStep>()
      let task = served.play(response) { await mailbox?.post($0) }
      defer { task.cancel() }
      guard let mailbox else { throw .noRoom }
      return dispatcher.whileBusy { relay(from: mailbox, to: request, adding: headers) }
    }
  }

  private func send(_ reply: WireReply, to request: HTTPRequest, adding headers: [Header]) -> Bool {
    guard reply.error == nil else { return false }
    let head = ResponseHead(of: reply, to: request, adding: headers)
    return socket.write(head.bytes) && goesOn(after: head)
  }

  private func goesOn(after head: ResponseHead) -> Bool {
    if !head.keepsAlive { socket.finish() }
    return head.keepsAlive
  }

  /// Writes a reply's steps as they come, and meanwhile watches for the client to leave.
  private mutating func relay(from mailbox: Mailbox<ReplyStep>, to request: HTTPRequest, adding headers: [Header])
    -> Bool
  {
    var head: ResponseHead?
    var heartbeat: [UInt8]?
    var silence = Stopwatch()
    // A client that has closed its side may still be reading, but that is also how it ends a subscription.
    var hasClosed = false
    while !hasClosed || (heartbeat == nil && silence.seconds < limits.stall) {
      let wantsInput = !hasClosed && parser.input.count < limits.headBytes
      switch socket.read(orUntil: mailbox.bell, wantsInput: wantsInput) {
      case .bytes(let bytes): parser.input.append(bytes)
      case .nothingYet: break
      case .closed: hasClosed = true
      case .broken: return false
      }
      var steps = mailbox.take()
      if steps.isEmpty, let heartbeat, silence.seconds >= limits.heartbeat { steps = [.part(heartbeat)] }
      for step in steps {
        silence = Stopwatch()
        switch (step, head) {
        case (.head(let reply), _):
          guard reply.laterParts != nil else { return send(reply, to: request, adding: headers) }
          let begun = ResponseHead(of: reply, to: request, adding: headers)
          guard socket.write(begun.bytes) else { return false }
          guard begun.body != .none else { return goesOn(after: begun) }
          head = begun
          heartbeat = reply.heartbeat
        case (.part(let bytes), let head?): guard socket.write(head.framed(bytes)) else { return false }
        case (.end, let head?): return socket.write(head.ending) && goesOn(after: head)
        default: return false
        }
      }
    }
    return false
  }
}

extension HTTPFault {
  static let noRoom = HTTPFault(503, "the server has as many connections as it can hold")
}
