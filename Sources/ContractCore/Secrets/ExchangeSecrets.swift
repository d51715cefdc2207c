import ContractBase
import GraphQLSyntax
import GraphQLTypes

/// The credentials of one request and its reply, and so what no finding about them, and no recording of them, may hold.
package struct ExchangeSecrets {
  private let operation: ResolvedOperation?
  private let project: Project?
  private let reply: ValueDocument?
  /// For messages, where a credential is hidden however short it is.
  private let inWords: Redactor
  /// For data, where a short one would too often be there by chance.
  private let inData: Redactor
  private let tokens: Redactor

  /// `headers` are those whose values are to be hidden.
  package init(
    of operation: ResolvedOperation, variables: [Value.Member], headers: [Header], reply: ValueDocument?,
    in project: Project?
  ) {
    let sent = RequestSecrets(of: [operation], variables: variables, schema: project?.schema).values
    self.init(sent: sent, operation: operation, headers: headers, reply: reply, project: project)
  }

  package init(of call: Call, reply: ValueDocument? = nil) {
    let items = call.request.url.queryItems.filter { Credential.isNamed($0.name.utf8) }.map { Value($0.value) }
    self.init(
      sent: items + (call.graphQL.map { RequestSecrets(of: $0).values } ?? []), operation: call.graphQL?.runnable.first,
      headers: call.request.headers.credentials, reply: reply, project: call.graphQL?.project)
  }

  private init(
    sent: [Value], operation: ResolvedOperation?, headers: [Header], reply: ValueDocument?, project: Project?
  ) {
    self.operation = operation
    self.project = project
    self.reply = reply
    var values = sent
    for member in reply?.root.members ?? [] {
      _ = ReplyLeaves.changed(member.value, of: member.key == .data ? operation : nil) { value, isCredential in
        if isCredential { values.append(value) }
        return value
      }
    }
    inWords = Redactor(credentials: values) + Redactor(headers).ignoringShortValues
    inData = inWords.ignoringValues(shorterThan: Redactor.leastEcho)
    tokens = inWords.ignoringAllButTokens
  }

  // MARK: Findings

  package func hiding(in finding: Finding) -> Finding {
    guard !inWords.isEmpty else { return finding }
    let isForeign = finding.repeatsOthersWords
    func redact(_ text: String) -> String { isForeign ? inWords.redact(text) : inWords.redactQuotations(in: text) }
    var finding = finding
    finding.message = redact(finding.message)
    if isForeign { finding.culprit = finding.culprit.map(redact) }
    for index in finding.notes.indices { finding.notes[index].message = redact(finding.notes[index].message) }
    finding.location = finding.location.map(masked)
    return finding
  }

  /// The same place, in a copy of its line that has no echo for an excerpt to show.
  private func masked(_ location: Location) -> Location {
    let place = location.resolved
    let (bytes, reach) = (place.source.bytes, 8_192)
    let start = min(place.span.start, bytes.count)
    let first = bytes[..<start].suffix(reach).lastIndex(where: \.isLineBreak).map { $0 + 1 } ?? max(0, start - reach)
    let line = Array(bytes[first..<bytes[start...].prefix(reach).prefix { !$0.isLineBreak }.endIndex])
    guard case let masked = inData.mask(line), masked != line else { return location }
    let source = Source(path: place.source.path, bytes: masked, fixedPosition: place.position)
    return source[Span(start - first, min(place.span.end - first, line.count))]
  }

  // MARK: Recordings

  /// The reply's `data` and `errors`, with a made-up value for each credential. It fits the schema if the reply did.
  ///
  /// Its `extensions` hold tracing and costs, which differ on every run.
  package func recording(of execution: Execution) -> Value {
    let types = LeafTypes()
    if let reply { _ = project?.bodyChecker.check(reply, against: execution.expectation, observer: types) }
    let data = reply?.root[.data].map { data in
      ReplyLeaves.changed(data, of: operation, keepingKeys: isNoToken) { value, isCredential in
        guard isCredential || inData.isEchoed(in: value) else { return value.maskingInnerCredentials ?? value }
        return standIn(for: value, as: types.leaves[value.span], edited: isCredential ? nil : inData)
      }
    }
    return Value(object: ["data": data, "errors": reply?.root[.errors].map(recording(ofErrors:))])
  }

  /// No key is ever changed, so an entry of a map whose key is a token is left out.
  private func isNoToken(_ key: Name) -> Bool { !tokens.isEchoed(in: Value(key.description)) }

  /// With `redactor`, the value only echoes a credential, so the rest of a text stays if its type allows.
  private func standIn(for value: Value, as leaf: LeafTypes.Leaf?, edited redactor: Redactor?) -> Value {
    let edited = (value.maskingInnerCredentials ?? value).string.flatMap { redactor?.redact($0) }.map(Value.init)
    guard let project, let leaf, let type = project.schema[leaf.type] else { return edited ?? value.withheld }
    guard type.kind != .enumeration else { return value }
    let candidates = [edited, project.samples.leaf(type, named: leaf.field, at: leaf.path), Value(1)].compactMap { $0 }
    return candidates.first {
      ($0.string != nil, $0.number != nil) == (value.string != nil, value.number != nil)
        && project.settings.conventions.accepts($0, asLeaf: type)
    } ?? value.withheld
  }

  private func recording(ofErrors errors: Value) -> Value {
    if let items = errors.items { return Value(items.map(recording(ofErrors:))) }
    let edited = ReplyLeaves.changed(errors, of: nil, keepingKeys: isNoToken) { value, isCredential in
      guard !isCredential else { return value.withheld }
      guard let text = value.string else { return inData.isEchoed(in: value) ? value.withheld : value }
      // A code such as WRONG_PASSWORD is an enum value in all but name.
      let isCode = text.hasByte("_") && text.utf8.allSatisfy { $0.isUppercase || $0 == "_" }
      return isCode ? value : Value(inWords.redact(value.maskingInnerCredentials?.string ?? text))
    }
    guard let members = edited.members, let path = errors[.path] else { return edited }
    // A path holds keys.
    return Value(.object(members.map { $0.key == .path ? Value.Member(.path, path) : $0 }))
  }
}

/// The type of each string and number in a reply's data, by its place in the text.
private final class LeafTypes: BodyObserver {
  struct Leaf {
    let type: Name
    let field: Name
    let path: [PathStep]
  }

  private(set) var leaves: [Span: Leaf] = [:]

  func visit(_ value: Value, as type: TypeReference, in slot: Slot, key: Location, path: [PathStep]) {
    guard value.string != nil || value.number != nil else { return }
    leaves[value.span] = Leaf(type: type.name, field: slot.coordinate.member ?? slot.key, path: Array(path.dropFirst()))
  }
}

extension Finding {
  /// Our own messages set a value apart, where a server, a script or a handler may put one anywhere.
  fileprivate var repeatsOthersWords: Bool {
    [.providerErrors, .providerFailed, .scriptFailed, .handlerFailed].contains(code)
  }

  /// Whether it is worth looking for credentials in it. Most warnings quote nothing.
  package var mayQuote: Bool {
    isError || repeatsOthersWords || message.hasByte("\"") || Array(message.utf8).contains(Redactor.numberOpening)
  }
}

extension [Header] {
  package var credentials: [Header] { filter { Credential.isHeader(named: $0.name) } }
}
