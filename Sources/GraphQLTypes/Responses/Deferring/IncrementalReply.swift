import ContractBase

/// The parts of one reply to `@defer` or `@stream`, as someone wrote them.
package struct IncrementalReply {
  private static let listKeys = [Name.pending, .incremental, .completed]

  private let parts: [Value]
  /// Whether nothing is to follow the last part.
  private let isEnded: Bool
  /// The first part, carrying the patches of all.
  package let whole: ValueDocument

  /// Nil with no parts.
  package init?(_ documents: [ValueDocument], isEnded: Bool) {
    guard let (parts, source) = ValueDocument.sharingSource(documents), let first = parts.first else { return nil }
    self.parts = parts
    self.isEnded = isEnded
    var root = first
    if var members = first.members, parts.count > 1 {
      members.removeAll { $0.key == .hasNext || Self.listKeys.contains($0.key) }
      for key in Self.listKeys {
        let entries = parts.compactMap { $0[key] }.flatMap { $0.items ?? [$0] }
        if !entries.isEmpty { members.append(Value.Member(key, Value(.list(entries), first.span))) }
      }
      // The fields of a fragment that has failed never come.
      let hasFailure =
        members[.incremental]?.items?.contains { $0[.data]?.isNull == true && $0[.errors] != nil } == true
        || members[.completed]?.items?.contains { $0[.errors] != nil } == true
      root.kind = .object(members + [Value.Member(.hasNext, Value(.boolean(!isEnded || hasFailure), first.span))])
    }
    whole = ValueDocument(root: root, source: source)
  }

  /// What is wrong with the parts as a sequence. Their data is checked in `whole`.
  package func faults(against expectation: Expectation, by checker: BodyChecker) -> [Finding] {
    // What the specification leaves to a server, Apollo iOS relies on.
    let strictness: Severity = checker.conventions.client == .apolloIOS ? .error : .warning
    if strictness == .error, let fault = Self.newerForm(in: whole) { return [fault] }
    return parts.indices.compactMap { fault(inPartAt: $0, strictness: strictness) } + faultsInIDs()
      + misplacedFields(against: expectation, in: checker.schema, strictness: strictness)
  }

  /// The fault, for Apollo iOS, of a reply whose patches go by ids.
  package static func newerForm(in body: ValueDocument) -> Finding? {
    body.root[.pending].map {
      Finding(
        .malformedResponse, "Apollo iOS can't read `pending`; give each patch its label and its path",
        at: body.source[$0.span])
    }
  }

  private func fault(_ message: String, at value: Value, _ severity: Severity = .error) -> Finding {
    Finding(.malformedResponse, message, at: whole.source[value.span]).with(severity)
  }

  private func fault(inPartAt index: Int, strictness: Severity) -> Finding? {
    let part = parts[index]
    let title = "part \(index + 1)"
    if index > 0, part.members == nil || part[.data] != nil || part[.errors] != nil {
      return fault(
        "\(title) is a result of its own, but only a subscription has several; a later part of this reply is "
          + "{ incremental: [{ label, path, data }], hasNext }", at: part)
    }
    let isLast = index + 1 == parts.count
    guard let hasNext = part[.hasNext]?.boolean else {
      return fault("\(title) needs hasNext, as true or false", at: part, parts.count > 1 ? .error : strictness)
    }
    if hasNext == isLast, isEnded || !isLast {
      return fault("\(title) has hasNext: \(hasNext), but \(isLast ? "is the last" : "another follows")", at: part)
    }
    guard strictness == .error else { return nil }
    guard index > 0 else {
      return part[.data] != nil && part[.incremental] == nil
        ? nil : fault("Apollo iOS needs the first part to have data, and no patch", at: part)
    }
    if let bare = part[.incremental]?.items?.first(where: { $0[.label]?.string == nil }) {
      return fault("Apollo iOS needs each patch to have the label of its @defer", at: bare)
    }
    guard part[.incremental] == nil else { return nil }
    return fault(
      "\(title) has no incremental, which Apollo iOS can't read; put hasNext: false on the last patch", at: part)
  }

  /// A client takes a patch only while its id is pending, and waits for each id to be completed.
  private func faultsInIDs() -> [Finding] {
    let announced = Set(whole.root[.pending]?.items?.compactMap { $0["id"]?.string } ?? [])
    guard !announced.isEmpty else { return [] }
    var (open, findings) = ([String: Value](), [Finding]())
    for (index, part) in parts.enumerated() {
      for key in Self.listKeys {
        for entry in part[key]?.items ?? [] {
          guard let id = entry["id"]?.string, announced.contains(id) else { continue }
          if (key == .pending) == (open[id] != nil) {
            let state = key == .pending ? "is pending already" : "isn't pending then"
            findings.append(fault("part \(index + 1) has the id \(Value(id).json), which \(state)", at: entry))
          }
          if key != .incremental { open[id] = key == .pending ? entry : nil }
        }
      }
    }
    guard isEnded else { return findings }
    return findings
      + open.sorted { $0.value.span.start < $1.value.span.start }.map { id, entry in
        fault("no part lists the id \(Value(id).json) under completed, so a client waits for it for ever", at: entry)
      }
  }

  /// Compares the parts with those that their own data would be split into.
  private func misplacedFields(against expectation: Expectation, in schema: Schema, strictness: Severity) -> [Finding] {
    var envelope = Envelope(body: whole, needsEnvelope: false)
    guard expectation.level == .operation, let operation = expectation.operation, let first = parts[0][.data],
      let data = envelope.data(selectedBy: nil)?.value,
      let expected = DeferredParts(of: data, for: operation, variables: expectation.variables, in: schema)
    else { return [] }
    var findings = absences(of: expected.initial, in: first, at: [.key(.data)]) {
      "\($0) isn't deferred, so the first part must have it"
    }.filter { strictness == .error || $0.path?.last != .key(.typename) }
    let written = whole.root[.incremental]?.items?.filter { $0[.data] != nil } ?? []
    // The newer form, with ids, sends no field twice.
    guard written.allSatisfy({ $0[.path] != nil }), whole.root[.pending] == nil else { return findings }
    func place(_ label: Value?, _ path: Value?) -> String { (label?.string ?? "") + " " + (path?.json ?? "") }
    var unclaimed = Dictionary(grouping: written) { place($0[.label], $0[.path]) }
    for patch in expected.patches {
      let path = [.key(.data)] + patch.path
      let fragment = patch.label.map { "the deferred fragment \($0.json)" } ?? "a deferred fragment"
      let key = place(patch.label, Value(patch.path.map(\.value)))
      if unclaimed[key]?.isEmpty == false, let sent = unclaimed[key]?.removeFirst()[.data] {
        guard strictness == .error, patch.label != nil else { continue }
        findings += absences(of: patch.data, in: sent, at: path) {
          "\($0) is missing from the patch for \(fragment), where Apollo iOS reads it"
        }
      } else if isEnded, patch.isCertain, strictness == .error {
        let message = "no patch brings \(fragment) of \(path.dotted), so Apollo iOS waits for it for ever"
        findings.append(fault(message, at: parts[0]).noting("it is deferred here", at: patch.directive.location))
      }
    }
    let strays = unclaimed.values.joined().filter { $0[.data]?.isNull == false }.sorted {
      $0.span.start < $1.span.start
    }
    return findings
      + strays.map {
        let label = $0[.label].map { "the label \($0.json)" } ?? "no label"
        // Routers send a fragment in several patches, at paths of their own, but none makes up a label.
        let isMadeUp = $0[.label]?.string.map { !IncrementalDelivery.mayHave(label: $0, in: operation) } == true
        return fault(
          "\(operation.title) defers no fragment with \(label) at \($0[.path]?.json ?? "")", at: $0,
          isMadeUp && $0[.label]?.hasHole == false ? .error : strictness)
      }
  }

  private func absences(of expected: Value, in sent: Value, at path: [PathStep], saying message: (String) -> String)
    -> [Finding]
  {
    if let items = expected.items {
      return zip(items, sent.items ?? []).enumerated().flatMap {
        absences(of: $1.0, in: $1.1, at: path + [.index($0)], saying: message)
      }
    }
    guard sent.members != nil else { return [] }
    return (expected.members ?? []).flatMap { member in
      let inner = path + [.key(member.key)]
      if let value = sent[member.key] { return absences(of: member.value, in: value, at: inner, saying: message) }
      // Apollo iOS adds that key to a fragment at the root, and reads it from no part.
      guard inner != [.key(.data), .key(.typename)] else { return [] }
      var finding = Finding(.missingField, message(inner.dotted), at: whole.source[sent.span])
      finding.path = inner
      return [finding]
    }
  }
}
