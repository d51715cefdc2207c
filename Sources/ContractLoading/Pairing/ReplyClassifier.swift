import ContractBase
import ContractCore
import ContractEngine
import GraphQLSyntax
import GraphQLTypes

/// Tells the replies of a project's service from the other JSON that an app's tests hold.
struct ReplyClassifier {
  enum Kind {
    /// With the scores that tie for the best.
    case reply(ValueDocument, [PairingScore])
    /// It was written as the value of `data` alone, and has been given its envelope.
    case bareReply(ValueDocument, [PairingScore])
    /// It doesn't parse, and may be a reply.
    case malformed(Finding, Pairing.Standing)
    /// It looks like a GraphQL reply, and can't be checked for this reason.
    case doubtful(String)
    /// It looks like a reply, in a form that no GraphQL server sends, whatever its schema.
    case foreign(String, at: Location? = nil)
    case unrelated
  }

  /// Those of a resource of JSON:API.
  private static let resourceKeys = Set(["type", "attributes"].map(Name.init))

  let chooser: OperationChooser

  private var reply: FoundReply { chooser.reply }
  private var project: Project { chooser.project }
  private var isFixture: Bool { reply.form == .fixture }

  /// What the content says, weighed against where it was found and what it is called.
  func kind() -> Kind {
    let kind = kindOfContent()
    switch kind {
    case .reply, .bareReply, .malformed:
      return kind
    case _ where reply.mayBeChance:
      return .unrelated
    case .doubtful:
      return kind
    case .foreign, .unrelated:
      return intendedOperation.map { .doubtful("it is named after the operation \($0.title), and is no reply to it") }
        ?? kind
    }
  }

  private func kindOfContent() -> Kind {
    switch reply.body {
    case .broken(let finding, let text): kind(ofBroken: text, finding)
    case .json(let body): hasEnvelope(body.root) ? kind(ofEnveloped: body) : kind(ofBare: body)
    }
  }

  /// A schema may have a root field named `data`, and that key is then an envelope only around another root field.
  private func hasEnvelope(_ root: Value) -> Bool {
    guard root[.errors] == nil, let members = root[.data]?.members, isRootField(.data) else { return root.hasEnvelope }
    return members.contains { isRootField($0.key) }
  }

  private func isRootField(_ name: Name) -> Bool {
    !name.isReserved
      && OperationKind.allCases.contains { project.schema.composite(project.schema.rootName($0))?[name] != nil }
  }

  /// The operation that a fixture's name says it answers. A name of one word needs the fixture's only key to agree.
  private var intendedOperation: ResolvedOperation? {
    guard isFixture, case .json(let body) = reply.body, let app = chooser.namesakes.first else { return nil }
    let keys = (body.root[.data] ?? body.root).members?.map(\.key.description.lowercasedWords) ?? []
    return app.hasDistinctiveName || keys == [NameLikeness.stem(of: app.operation.title)] ? app.operation : nil
  }

  // MARK: With an envelope

  private func kind(ofEnveloped body: ValueDocument) -> Kind {
    let envelope = ReplyOutline(root: body.root)
    if reply.namedOperation != nil { return .reply(body, chooser.bestScores(for: body)) }
    if !envelope.rootKeys.isEmpty { return kind(of: body, byRootKeysOf: envelope) }
    if envelope.hasHoleForRootKey {
      let scores = chooser.bestScores(for: body)
      if scores[0].explained > 1 { return .reply(body, scores) }
    }
    return envelope.hasOtherKeys ? .unrelated : kind(of: body, byShapeOf: envelope)
  }

  private func kind(of body: ValueDocument, byRootKeysOf envelope: ReplyOutline) -> Kind {
    let keys = envelope.rootKeys
    if keys.contains(where: { $0.isSpelled("__schema") }) { return .unrelated }
    let scores = chooser.bestScores(for: body)
    let best = scores[0]
    guard best.operation != nil || keys.contains(where: isRootField) else { return kind(ofUnknown: envelope) }
    if reply.mayBeChance { return best.explainsMost && best.explained > keys.count ? .reply(body, scores) : .unrelated }
    return best.explainsMost || !envelope.hasOtherKeys
      ? .reply(body, scores)
      : .doubtful("it has other keys beside data, and the schema explains little of \(listed(keys, limit: 3))")
  }

  /// For root keys that neither the schema nor an operation has.
  private func kind(ofUnknown envelope: ReplyOutline) -> Kind {
    let reason = "no operation selects \(listed(envelope.rootKeys, limit: 3)), and the schema has no such root field"
    if envelope.root.hasTypename { return .doubtful(reason) }
    if envelope.hasOtherKeys { return .unrelated }
    return Self.resourceKeys.isSubset(of: envelope.rootKeys) ? .foreign(reason) : .doubtful(reason)
  }

  /// For a body with no root key, as that of a failed request is.
  private func kind(of body: ValueDocument, byShapeOf envelope: ReplyOutline) -> Kind {
    switch (envelope.data, envelope.errors) {
    case (.absent, .absent), (.absent, .hole), (.hole, .absent), (.hole, .hole): .unrelated
    case (.other(let summary), _): .foreign("its data is \(summary)")
    case (.object, .absent): .doubtful("its data has no key to tell an operation by")
    case (.absent, .other): .foreign("its errors aren't in GraphQL's form")
    case (_, .graphQL): .reply(body, chooser.bestScores(for: body))
    default: reply.mayBeChance ? .unrelated : .reply(body, chooser.bestScores(for: body))
    }
  }

  // MARK: With none

  private func kind(ofBare bare: ValueDocument) -> Kind {
    guard let members = bare.root.members, !members.isEmpty else { return .unrelated }
    let root = Value(.object([Value.Member(.data, bare.root, keySpan: bare.root.span)]), bare.root.span)
    let body = ValueDocument(root: root, source: bare.source, findings: bare.findings)
    let hasOwnComment = reply.namedOperation != nil && reply.annotation?.coversBlock == false
    if hasOwnComment { return .bareReply(body, chooser.bestScores(for: body)) }
    return mayBeData(members) ? kind(ofGuessed: body, rootKeyCount: members.count) : .unrelated
  }

  /// Swift has many flat dictionaries, so there it takes a nested object.
  private func mayBeData(_ members: [Value.Member]) -> Bool {
    let typename = members[.typename]?.string.map(Name.init)
    let isOfRootType = typename.map(OperationKind.allCases.map(project.schema.rootName).contains) ?? true
    return isOfRootType && (isFixture || members.contains { $0.value.keyCount > 0 })
  }

  private func kind(ofGuessed body: ValueDocument, rootKeyCount: Int) -> Kind {
    let scores = chooser.bestScores(for: body)
    let best = scores[0]
    guard best.operation != nil else { return .unrelated }
    if best.explained > best.unexplained, isFixture || best.absences <= best.explained {
      return .bareReply(body, scores)
    }
    return isFixture && best.explained > rootKeyCount
      ? .doubtful("it has no envelope, and \(best.title) selects little of it") : .unrelated
  }

  // MARK: Text that doesn't parse

  private func kind(ofBroken text: [UInt8], _ syntaxError: Finding) -> Kind {
    var finding = syntaxError.resolved
    finding.tie(toUnchecked: text)
    let words = text.split(separator: UInt8(ascii: "\""), maxSplits: 64)
    let namesRootField = words.contains { $0.count < 100 && isRootField(Name($0.text)) }
    if reply.namedOperation != nil || (namesRootField && SourceFile.mentionsEnvelope(text)) {
      return .malformed(finding, .malformedReply)
    }
    guard isFixture else { return .unrelated }
    let tight = text.filter { !$0.isWhitespace }
    let mayBeReply = finding.code != .invalidJSON || tight.contains("\"data\":") || tight.contains("\"errors\":")
    return mayBeReply ? .malformed(finding, .doubtful) : .foreign(syntaxError.message, at: finding.location)
  }
}

extension Value {
  /// Whether an object in it has the key that only GraphQL's have.
  fileprivate var hasTypename: Bool {
    self[.typename] != nil || (items ?? members?.map(\.value) ?? []).contains(where: \.hasTypename)
  }
}
