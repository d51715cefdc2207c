import ContractBase
import ContractCore

/// The GraphQL exchanges of an HTTP Archive (HAR 1.2), as proxies and browsers save one.
struct HARFile {
  private(set) var contracts: [FoundContract] = []
  private let file: RecordedText
  /// The texts that were sent with each persisted query's hash.
  private var texts: [String: RequestDocument] = [:]

  init(_ document: ValueDocument) throws {
    file = RecordedText(source: document.source)
    guard let entries = document.root["log"]?["entries"]?.items else {
      throw Finding(
        .unreadEntry, "a HAR file needs a list at log.entries, but this has none", at: file.place(of: document.root))
    }
    var secrets: [Header] = []
    var seen: Set<String> = []
    for entry in entries {
      guard let request = entry["request"], let url = request["url"]?.string else {
        throw Finding(
          .unreadEntry, "an entry of a HAR file needs a request with a url, but this has none",
          at: file.place(of: entry))
      }
      let headers = Self.headers(of: request)
      let address = RequestURL(url)
      let found = try exchanges(of: entry, request, to: address, headers: headers) + subscriptions(of: entry)
      contracts += found.map { contract in
        var contract = contract
        contract.host = address.origin.split(separator: "/").last.map(String.init)
        return contract
      }
      let items = address.queryItems.filter { Credential.isNamed($0.name.utf8) }.map(\.value)
      for secret in (headers + Self.headers(of: entry["response"])).credentials
        + (items + found.flatMap(\.credentials)).map({ Header("X-Token", $0) })
      where seen.insert(secret.value).inserted {
        secrets.append(secret)
      }
    }
    // One exchange may repeat the token that another has fetched.
    for index in contracts.indices { contracts[index].secretHeaders = secrets }
  }

  private static func headers(of message: Value?) -> [Header] {
    (message?["headers"]?.items ?? []).compactMap { header in
      header["name"]?.string.map { Header($0, header["value"]?.string ?? "") }
    }
  }

  private mutating func exchanges(of entry: Value, _ request: Value, to url: RequestURL, headers: [Header]) throws
    -> [FoundContract]
  {
    let method = request["method"]?.string?.uppercased() ?? "GET"
    guard method == "GET" || method == "POST" else { return [] }
    let posted = request["postData"]
    let type = headers["Content-Type"] ?? posted?["mimeType"]?.string
    let wire = WireRequest(
      method: method, url: url, headers: type.map { [Header("Content-Type", $0)] } ?? [],
      body: try content(of: posted) ?? [])
    let decoded = DecodedRequest(wire, takesAnyID: url.mentionsGraphQL)
    let place = posted?["text"] ?? request
    guard !decoded.calls.isEmpty else { return unreadable(wire, at: place) }
    let replies = try replies(in: entry["response"], count: decoded.isBatch ? decoded.calls.count : nil)
    return zip(decoded.calls, replies).compactMap { call, reply in
      var call = call
      if let hash = call.persistedHash {
        call.document = call.document ?? texts[hash]
        texts[hash] = call.document
      }
      var contract =
        Self.asksForText(reply)
        ? nil : file.contract(for: call, in: place, isSurelyGraphQL: url.mentionsGraphQL && method == "POST")
      contract?.reply = reply
      return contract
    }
  }

  /// A proxy may cut a long body short, or leave it out.
  private func unreadable(_ request: WireRequest, at place: Value) -> [FoundContract] {
    guard request.method == "POST", request.url.mentionsGraphQL,
      (try? DecodedRequest.json(request.body))?.members?.isEmpty != false
    else { return [] }
    return [FoundContract(origin: .recording, location: file.place(of: place), request: .unreadable)]
  }

  private func content(of message: Value?) throws -> [UInt8]? {
    guard let text = message?["text"], !text.isNull else { return nil }
    guard let bytes = RecordedText.bytes(of: text, isBase64: message?["encoding"]?.string == "base64") else {
      throw Finding(
        .unreadEntry, "this body is neither text nor the Base64 that it says it is", at: file.place(of: text))
    }
    return bytes
  }

  /// One for each call of a batch, or else one. Each is nil if no reply was saved.
  private func replies(in response: Value?, count: Int?) throws -> [Reply?] {
    let none = [Reply?](repeating: nil, count: count ?? 1)
    // A browser gives the status 0 to a request that failed.
    let status = response?["status"].flatMap { $0.integer ?? $0.string.flatMap { Int($0) } } ?? 200
    guard (200..<600).contains(status), status / 100 != 3, let saved = response?["content"] else { return none }
    guard let bytes = try content(of: saved), !bytes.isEmpty, let text = saved["text"] else {
      return status < 400 ? none : none.map { _ in Reply(status: status) }
    }
    let body = file.body(
      bytes, in: text, contentType: Self.headers(of: response)["Content-Type"] ?? saved["mimeType"]?.string)
    guard case .found(.success(let batch)) = body.content, let items = batch.root.items, items.count == count else {
      return none.map { _ in Reply(status: status, body: body) }
    }
    return items.map {
      Reply(status: status, body: Body(.found(.success(ValueDocument(root: $0, source: batch.source)))))
    }
  }

  /// The client then sends the same request with its text.
  private static func asksForText(_ reply: Reply?) -> Bool {
    guard case .found(.success(let body)) = reply?.body.content, let error = body.root[.errors]?.items?.first else {
      return false
    }
    return error["message"]?.string == "PersistedQueryNotFound"
      || error["extensions"]?["code"]?.string == "PERSISTED_QUERY_NOT_FOUND"
  }

  /// Chromium and mitmproxy save a WebSocket's messages with the request that opened it.
  private func subscriptions(of entry: Value) -> [FoundContract] {
    var found: [(contract: FoundContract, events: [Reply])] = []
    var positions: [String: Int] = [:]
    for message in entry["_webSocketMessages"]?.items ?? [] {
      guard let data = message["data"], let text = data.string,
        let frame = try? JSONParser.parse(file.text(Array(text.utf8), in: data)), let payload = frame.root["payload"],
        let id = frame.root["id"]?.json
      else { continue }
      if message["type"]?.string == "send" {
        // AppSync has the request as a string.
        let request = WireRequest(
          method: "POST", url: RequestURL(""),
          body: payload[.data]?.string.map { Array($0.utf8) } ?? payload.jsonBytes())
        let call = DecodedRequest(request, takesAnyID: true).calls.first
        guard let contract = call.flatMap({ file.contract(for: $0, in: data) }) else { continue }
        positions[id] = found.count
        found.append((contract, []))
      } else if ["next", "data"].contains(frame.root["type"]?.string), let position = positions[id] {
        found[position].events.append(
          Reply(body: Body(.found(.success(ValueDocument(root: payload, source: frame.source))))))
      }
    }
    return found.map { contract, events in
      var contract = contract
      contract.reply = events.isEmpty ? nil : Reply(body: Body(.events(Events(events, then: .complete))))
      return contract
    }
  }
}

extension RequestURL {
  fileprivate var mentionsGraphQL: Bool {
    segments.contains { $0.lowercased().hasPrefix("graphql") || $0.lowercased() == "gql" }
      || segments.last?.lowercased().hasSuffix("graphql") == true
  }
}

extension FoundContract {
  /// The strings that its variables and its reply have under the name of a credential.
  fileprivate var credentials: [String] {
    func strings(in value: Value) -> [String] {
      (value.items ?? []).flatMap(strings)
        + (value.members ?? []).flatMap { member in
          member.value.string.map { Credential.isNamed(member.key.utf8) ? [$0] : [] } ?? strings(in: member.value)
        }
    }
    let bodies = (reply?.bodies ?? []).compactMap {
      if case .found(.success(let body)) = $0.content { body.root } else { nil }
    }
    return ([Value(.object(variables))] + bodies).flatMap(strings)
  }
}
