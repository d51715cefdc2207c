import ContractBase
import ContractCore

/// GraphQL over one WebSocket, in either subprotocol: messages in, and messages out.
struct SocketSession {
  /// A step of one operation's reply. A client may use an id again, so the operation has a number too.
  struct Progress: Sendable {
    let id: String
    let number: Int
    let step: ReplyStep
  }

  private struct Operation {
    let number: Int
    let task: Task<Void, Never>
  }

  private(set) var isOpen = false
  private let subprotocol: Subprotocol
  private let dispatcher: RequestDispatcher
  private let mailbox: Mailbox<Progress>
  /// What each operation is matched as, but for its body.
  private var request: WireRequest
  /// By the JSON of their ids.
  private var operations: [String: Operation] = [:]
  private var started = 0

  init(_ subprotocol: Subprotocol, opening: HTTPRequest, at dispatcher: RequestDispatcher, mailbox: Mailbox<Progress>) {
    self.subprotocol = subprotocol
    self.dispatcher = dispatcher
    self.mailbox = mailbox
    request = WireRequest(method: "POST", url: opening.url, headers: opening.headers)
    request.isMessage = true
  }

  mutating func stopAll() {
    for operation in operations.values { operation.task.cancel() }
    operations = [:]
  }

  // MARK: From the client

  /// Returns the messages to send at once.
  mutating func receive(_ text: [UInt8]) throws(CloseFrame) -> [[UInt8]] {
    guard let message = try? DecodedRequest.json(text), let type = message["type"]?.string else {
      throw CloseFrame(4400, "a message must be a JSON object with a type")
    }
    let id = message["id"].flatMap { $0.string != nil || $0.number != nil ? $0.json : nil }
    switch type {
    case "connection_init":
      guard !isOpen || subprotocol == .legacy else { throw CloseFrame(4429, "connection_init was sent twice") }
      open(with: message[.payload])
      return [Self.message("connection_ack")]
    case subprotocol.start:
      guard let id, let payload = message[.payload], payload.members != nil else {
        throw CloseFrame(4400, "\(type) needs an id, and an object as its payload")
      }
      try start(id, with: payload.jsonBytes())
    case subprotocol.stop:
      guard let id else { throw CloseFrame(4400, "\(type) needs an id") }
      let stopped = operations.removeValue(forKey: id)
      stopped?.task.cancel()
      if stopped != nil, subprotocol == .legacy { return [Self.message("complete", id: id)] }
    case "ping": return [Self.message("pong")]
    case "pong": break
    // Apollo iOS 1 sends this under both subprotocols.
    case "connection_terminate": throw CloseFrame(1000, "")
    default: throw CloseFrame(4400, "\(subprotocol.rawValue) has no message of the type \(type.shortened())")
    }
    return []
  }

  /// A browser's WebSocket can't have headers, so clients put their credentials here. Contracts match them as headers.
  private mutating func open(with payload: Value?) {
    isOpen = true
    for member in ((payload?.members ?? []) + (payload?["headers"]?.members ?? [])).prefix(
      dispatcher.options.limits.headers)
    {
      if let value = member.value.string { request.headers.set(member.key.description, to: value) }
    }
    request.headers.set("Content-Type", to: MediaType.json)
  }

  private mutating func start(_ id: String, with body: [UInt8]) throws(CloseFrame) {
    if subprotocol == .legacy {
      if !isOpen { open(with: nil) }
      operations.removeValue(forKey: id)?.task.cancel()
    }
    guard isOpen else { throw CloseFrame(4401, "subscribe came before connection_init") }
    guard operations[id] == nil else { throw CloseFrame(4409, "the id \(id.shortened()) is in use") }
    guard operations.count < dispatcher.options.limits.operations else {
      throw CloseFrame(1013, "more than the limit of \(dispatcher.options.limits.operations) operations are open")
    }
    var request = request
    request.body = body
    started += 1
    let (served, response) = dispatcher.respond(to: request)
    let task = served.play(response) { [mailbox, number = started] in
      await mailbox.post(Progress(id: id, number: number, step: $0))
    }
    operations[id] = Operation(number: started, task: task)
  }

  // MARK: From the engine

  /// Nil if the connection is to be dropped.
  mutating func messages(for progress: Progress) -> [[UInt8]]? {
    let id = progress.id
    guard operations[id]?.number == progress.number else { return [] }
    switch progress.step {
    case .head(let reply):
      guard reply.error == nil else { return nil }
      guard reply.laterParts == nil else { return [] }
      operations[id] = nil
      guard reply.head.isSuccess else { return [failure(reply, id: id)] }
      return [result(reply.body, id: id), Self.message("complete", id: id)]
    case .part(let json):
      return [result(json, id: id)]
    case .end:
      operations[id] = nil
      return [Self.message("complete", id: id)]
    case .drop:
      return nil
    }
  }

  private func result(_ json: [UInt8], id: String) -> [UInt8] {
    Self.message(subprotocol.result, id: id, payload: json)
  }

  private func failure(_ reply: WireReply, id: String) -> [UInt8] {
    let given = (try? DecodedRequest.json(reply.body))?[.errors]?.items ?? []
    let errors =
      given.isEmpty ? [Value(object: ["message": Value("the stub's status is \(reply.head.status)")])] : given
    return Self.message("error", id: id, payload: (subprotocol == .legacy ? errors[0] : Value(errors)).jsonBytes())
  }

  private static func message(_ type: String, id: String? = nil, payload: [UInt8]? = nil) -> [UInt8] {
    var text = Array("{\"type\":\"\(type)\"".utf8)
    if let id { text += ",\"id\":\(id)".utf8 }
    if let payload { text += ",\"payload\":".utf8 + (payload.isEmpty ? Array("null".utf8) : payload) }
    return text + "}".utf8
  }
}
