import ContractBase
import ContractCore

/// GraphQL over one WebSocket, in either subprotocol or as AppSync speaks it: messages in, and messages out.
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
  private var isAppSync = false
  /// Other servers have a path named `realtime` too, so only packed credentials settle it before a `start` does.
  private var isSurelyAppSync = false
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
    guard subprotocol == .legacy, let credentials = AppSync.credentials(in: opening) else { return }
    (isAppSync, isSurelyAppSync) = (true, credentials.members != nil)
    request = adding(credentials.members ?? [], to: request)
  }

  mutating func stopAll() {
    for operation in operations.values { operation.task.cancel() }
    operations = [:]
  }

  /// What is sent now and then, beside a ping.
  var keepAlive: [[UInt8]] { isAppSync && isOpen ? [Self.message("ka")] : [] }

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
      return [Self.message("connection_ack", payload: isAppSync ? AppSync.acknowledgement : nil)] + keepAlive
    case subprotocol.start:
      guard let id, let payload = message[.payload], payload.members != nil else {
        throw CloseFrame(4400, "\(type) needs an id, and an object as its payload")
      }
      try start(id, with: payload)
    case subprotocol.stop:
      guard let id else { throw CloseFrame(4400, "\(type) needs an id") }
      let stopped = operations.removeValue(forKey: id)
      stopped?.task.cancel()
      // Amplify waits for this, though the operation may have ended.
      if isAppSync || (stopped != nil && subprotocol == .legacy) { return [Self.message("complete", id: id)] }
    case "ping": return [Self.message("pong")]
    case "pong": break
    // Apollo iOS 1 sends this under both subprotocols.
    case "connection_terminate": throw CloseFrame(1000, "")
    default: throw CloseFrame(4400, "\(subprotocol.rawValue) has no message of the type \(type.shortened())")
    }
    return []
  }

  private mutating func open(with payload: Value?) {
    isOpen = true
    request = adding((payload?.members ?? []) + (payload?["headers"]?.members ?? []), to: request)
  }

  /// A browser's WebSocket can't have headers, so clients put their credentials in messages. Contracts match them as headers.
  private func adding(_ credentials: [Value.Member], to request: WireRequest) -> WireRequest {
    var request = request
    for member in credentials.prefix(dispatcher.options.limits.headers) {
      if let value = member.value.string { request.headers.set(member.key.description, to: value) }
    }
    request.headers.set("Content-Type", to: MediaType.json)
    return request
  }

  private mutating func start(_ id: String, with payload: Value) throws(CloseFrame) {
    if subprotocol == .legacy {
      if !isOpen, !isSurelyAppSync { open(with: nil) }
      operations.removeValue(forKey: id)?.task.cancel()
    }
    guard isOpen else { throw CloseFrame(4401, "\(subprotocol.start) came before connection_init") }
    guard operations[id] == nil else { throw CloseFrame(4409, "the id \(id.shortened()) is in use") }
    guard operations.count < dispatcher.options.limits.operations else {
      throw CloseFrame(1013, "more than the limit of \(dispatcher.options.limits.operations) operations are open")
    }
    let wrapped = subprotocol == .legacy ? AppSync.request(in: payload) : nil
    guard wrapped != nil || !isSurelyAppSync else {
      throw CloseFrame(4400, "AppSync needs the request of a start as a string of JSON, in payload.data")
    }
    isAppSync = wrapped != nil
    var request = adding(wrapped?.credentials?.members ?? [], to: request)
    request.mustBeSubscription = isAppSync
    request.body = wrapped?.body ?? payload.jsonBytes()
    started += 1
    let (served, response) = dispatcher.respond(to: request)
    let task = served.play(response) { [mailbox, number = started] in
      await mailbox.post(Progress(id: id, number: number, step: $0))
    }
    operations[id] = Operation(number: started, task: task)
  }

  // MARK: From the engine

  /// What the connection does for one step of a reply.
  enum Output {
    case messages([[UInt8]])
    case drop
    case close(CloseFrame)
  }

  mutating func output(for progress: Progress) -> Output {
    let id = progress.id
    guard operations[id]?.number == progress.number else { return .messages([]) }
    switch progress.step {
    case .head(let reply):
      guard reply.error == nil else { return .drop }
      let acknowledgement = isAppSync ? [Self.message("start_ack", id: id)] : []
      guard reply.laterParts == nil else { return .messages(acknowledgement) }
      operations[id] = nil
      guard reply.head.isSuccess else { return .messages([failure(reply, id: id)]) }
      return .messages(acknowledgement + [result(reply.body, id: id), Self.message("complete", id: id)])
    case .part(let json):
      return .messages([result(json, id: id)])
    case .end:
      operations[id] = nil
      return .messages([Self.message("complete", id: id)])
    case .drop: return .drop
    case .close(let frame): return .close(frame)
    }
  }

  private func result(_ json: [UInt8], id: String) -> [UInt8] {
    Self.message(subprotocol.result, id: id, payload: json)
  }

  private func failure(_ reply: WireReply, id: String) -> [UInt8] {
    let given = (try? DecodedRequest.json(reply.body))?[.errors]?.items ?? []
    let errors =
      given.isEmpty ? [Value(object: ["message": Value("the stub's status is \(reply.head.status)")])] : given
    let payload =
      isAppSync ? Value(object: ["errors": Value(errors)]) : subprotocol == .legacy ? errors[0] : Value(errors)
    return Self.message("error", id: id, payload: payload.jsonBytes())
  }

  private static func message(_ type: String, id: String? = nil, payload: [UInt8]? = nil) -> [UInt8] {
    var text = Array("{\"type\":\"\(type)\"".utf8)
    if let id { text += ",\"id\":\(id)".utf8 }
    if let payload { text += ",\"payload\":".utf8 + (payload.isEmpty ? Array("null".utf8) : payload) }
    return text + "}".utf8
  }
}
