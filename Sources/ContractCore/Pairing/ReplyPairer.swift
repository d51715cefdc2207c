import ContractFiles
import GraphQLSyntax
import GraphQLTypes

extension Project {
  package func pair(_ reply: FoundReply) -> Pairing { ReplyPairer(reply: reply, project: self).pairing() }
}

/// Decides whether JSON that was found is a reply of the project's service, and to which operation.
private struct ReplyPairer {
  let reply: FoundReply
  let project: Project

  /// How many more operations are tried before a reply is said to fit none.
  private static var searchLimit: Int { 256 }
  private static let envelopeKeys = Set(
    ["data", "errors", "extensions", "hasNext", "pending", "incremental", "completed"].map(Name.init))
  private static let errorKeys = Set(["message", "locations", "path", "extensions"].map(Name.init))
  /// Those of JSON:API, of RFC 9457 and of forms.
  private static let restErrorKeys = Set(["status", "title", "detail", "source", "field", "param"].map(Name.init))

  /// Those of a resource of JSON:API.
  private static let resourceKeys = Set(["type", "attributes"].map(Name.init))

  private var unrelated: Pairing { Pairing(subject: .unrelated, form: reply.form, isForeign: true) }

  func pairing() -> Pairing {
    let pairing = pairingByContent()
    guard pairing.isForeign, let app = namesakes.first, saysItIs(app) else { return pairing }
    return unpaired("it is named after the operation \(app.operation.title), and is no reply to it")
  }

  private func pairingByContent() -> Pairing {
    switch reply.body {
    case .broken(let fault, let text): return pairing(ofBroken: text, fault)
    case .json(let body) where body.root.hasEnvelope && !selectsEnvelopeKey(body.root): return pairing(ofWhole: body)
    case .json(let body): return pairing(ofBare: body)
    }
  }

  // MARK: Telling replies from other JSON

  /// Whether `data` is a root field here, in a reply that has no envelope.
  private func selectsEnvelopeKey(_ root: Value) -> Bool {
    isRootField(.data) && root[.errors] == nil && root[.data]?.members?.contains { isRootField($0.key) } == false
  }

  private func isRootField(_ name: Name) -> Bool {
    !name.isReserved
      && OperationKind.allCases.contains { project.schema.composite(project.schema.rootName($0))?[name] != nil }
  }

  private func pairing(ofBroken text: [UInt8], _ fault: Finding) -> Pairing {
    let words = text.split(separator: UInt8(ascii: "\""), maxSplits: 64)
    let isOurs =
      reply.namedOperation != nil
      || words.contains { $0.count < 100 && isRootField(Name($0.text)) } && SourceFile.mentionsEnvelope(text)
    var finding = fault.resolved
    finding.tie(toUnchecked: text)
    guard !isOurs, reply.form != .fixture || (fault.code == .invalidJSON && !Self.hasEnvelopeKey(text)) else {
      return Pairing(subject: .uncheckable(finding), form: reply.form, rank: [1, isOurs ? 2 : 0])
    }
    return reply.form == .fixture ? foreign(fault.message, at: finding.location) : unrelated
  }

  private static func hasEnvelopeKey(_ text: [UInt8]) -> Bool {
    let tight = text.filter { !$0.isWhitespace }
    return tight.contains("\"data\":") || tight.contains("\"errors\":")
  }

  private func pairing(ofWhole body: ValueDocument) -> Pairing {
    let data = body.root[.data]
    let keys = data?.members?.map(\.key).filter { $0 != .typename && !$0.isHole } ?? []
    let hasOtherKeys = body.root.members?.contains { !Self.envelopeKeys.contains($0.key) && !$0.key.isHole } == true
    if reply.namedOperation != nil { return paired(body, explanations(of: body)) }
    if keys.contains(where: { $0.isSpelled("__schema") }) { return unrelated }
    guard keys.isEmpty else {
      let found = explanations(of: body)
      guard found[0].operation != nil || keys.contains(where: isRootField) else {
        let reason = "no operation selects \(listed(keys, limit: 3)), and the schema has no such root field"
        if body.root.hasTypename { return unpaired(reason) }
        return hasOtherKeys ? unrelated : Self.resourceKeys.isSubset(of: keys) ? foreign(reason) : unpaired(reason)
      }
      if reply.mayBeChance, found[0].explained <= keys.count { return unrelated }
      guard found[0].explainsMost || !(hasOtherKeys || reply.mayBeChance) else {
        return unpaired("it has other keys beside data, and the schema explains little of \(listed(keys, limit: 3))")
      }
      return paired(body, found)
    }
    if data?.members?.contains(where: \.key.isHole) == true, case let found = explanations(of: body),
      found[0].explained > 1
    {
      return paired(body, found)
    }
    let errors = body.root[.errors].flatMap { $0.isNull ? nil : $0 }
    if hasOtherKeys || (errors?.isHole ?? true) && (data?.isHole ?? true) { return unrelated }
    if let data, !data.isNull, !data.isHole, errors == nil || data.members == nil {
      return data.members == nil
        ? foreign("its data is \(data.summary)") : unpaired("its data has no key to tell an operation by")
    }
    if let errors, data == nil, !Self.areGraphQL(errors) { return foreign("its errors aren't in GraphQL's form") }
    return reply.mayBeChance && errors.map(Self.areGraphQL) != true ? unrelated : paired(body, explanations(of: body))
  }

  private static func areGraphQL(_ errors: Value) -> Bool {
    guard let items = errors.items, items.allSatisfy({ $0.members != nil || $0.isHole }) else { return false }
    let keys = Set(items.flatMap { $0.members ?? [] }.map(\.key))
    return !keys.isDisjoint(with: errorKeys)
      || (keys.isDisjoint(with: restErrorKeys) && !items.contains { $0["code"]?.number != nil })
  }

  private func pairing(ofBare bare: ValueDocument) -> Pairing {
    guard let members = bare.root.members, !members.isEmpty else { return unrelated }
    let root = Value(.object([Value.Member(.data, bare.root, keySpan: bare.root.span)]), bare.root.span)
    let body = ValueDocument(root: root, source: bare.source, findings: bare.findings)
    let isMeant =
      reply.annotation?.coversBlock == false && reply.namedOperation != nil
    let typename = members[.typename]?.string.map(Name.init)
    let isRoot = typename.map { OperationKind.allCases.map(project.schema.rootName).contains($0) } ?? true
    guard isMeant || (isRoot && members.contains { $0.value.keyCount > 0 }) || reply.form == .fixture && isRoot else {
      return unrelated
    }
    let found = explanations(of: body)
    let best = found[0]
    guard
      isMeant
        || (best.operation != nil && best.explained > best.unexplained
          && (best.absences <= best.explained || reply.form == .fixture))
    else {
      let isDoubtful = reply.form == .fixture && best.operation != nil && best.explained > members.count
      if isDoubtful { return unpaired("it has no envelope, and \(best.title) selects little of it") }
      return unrelated
    }
    var pairing = paired(body, found)
    pairing.isGuessed = reply.namedOperation == nil
    if reply.form == .fixture {
      let message = "the body has neither data nor errors; a server wraps its result in { \"data\": ... }"
      pairing.findings.append(Finding(.noEnvelope, message, at: bare.source[bare.root.span]))
    }
    return pairing
  }

  private func unpaired(_ reason: String, at location: Location? = nil) -> Pairing {
    guard !reply.mayBeChance else { return unrelated }
    var finding = Finding(.unpairedReply, "this reply wasn't checked, since \(reason)", at: location ?? reply.location)
    finding.cause = "unpaired"
    switch reply.body {
    case .json(let body): finding.tie(toUnchecked: body.root.jsonBytes())
    case .broken(_, let text): finding.tie(toUnchecked: text)
    }
    return Pairing(subject: .uncheckable(finding), form: reply.form, rank: [1, 0])
  }

  /// For JSON in a form that no GraphQL server sends, whatever its schema.
  private func foreign(_ reason: String, at location: Location? = nil) -> Pairing {
    var pairing = unpaired(reason, at: location)
    pairing.isForeign = true
    return pairing
  }

  // MARK: Choosing the operation

  private func paired(_ body: ValueDocument, _ best: [Explanation]) -> Pairing {
    if let use = reply.namedOperation, best[0].operation == nil {
      let message = "the app has no operation named \(use.name)\(project.catalog.hint(forOperation: use.name))"
      return Pairing(
        subject: .uncheckable(Finding(.unknownOperation, message, at: use.location).naming(use.name)), form: reply.form,
        rank: [1])
    }
    let names = NameLikeness(reply.hints)
    let first = best.best { explanation -> Rank in
      let path = explanation.operation?.operation.definition.location.source.path ?? ""
      return [
        names.score(explanation.title), -explanation.errors,
        FilePath.nearness(of: path, to: reply.location.source.path),
      ]
    }[0]
    return Pairing(
      subject: .reply(body), form: reply.form, operation: first.operation,
      rivals: best.compactMap(\.operation).filter { $0 !== first.operation }, isMostlyExplained: first.explainsMost,
      hidesObjects: first.hidesObjects, explained: first.explained,
      findings: reply.doubts
        + (first.explainsMost || first.operation == nil || reply.namedOperation != nil
          ? [] : findings(ofRestOf: body, beyond: first)),
      rank: first.rank.after(2))
  }

  /// The operations that tie for explaining the reply best or, if none selects a root key of it, the schema.
  private func explanations(of body: ValueDocument) -> [Explanation] {
    func explain(_ app: AppOperation?) -> Explanation { Explanation(of: body, by: app, in: project) }
    if let use = reply.namedOperation {
      let named = project.catalog.named(use.name)
      return named.isEmpty ? [explain(nil)] : named.map(explain).best(by: \.rank)
    }
    let index = project.catalog.pairingIndex
    let keys = PairingIndex.Keys(of: body.root)
    let names = NameLikeness(reply.hints)
    // A test's own query is what its replies answer. Elsewhere it mustn't stand in for the app's.
    var candidates =
      index.app.shortlist(for: keys, names: names)
      + (index.testsByFile[reply.location.source.path]?.shortlist(for: keys, names: names) ?? [])
    if candidates.isEmpty { candidates = index.tests.shortlist(for: keys, names: names) }
    if candidates.isEmpty, body.root[.data]?.members?.contains(where: \.key.isHole) == true {
      candidates = Array(project.catalog.operations.prefix(Self.searchLimit))
    }
    let meant = namesakes.filter { app in
      candidates.contains { $0 === app }
        || (body.root[.data]?.keyCount ?? 0 > 0 && (candidates.isEmpty || isTelling(app)))
    }
    if !meant.isEmpty { return meant.best { names.score($0.operation.title) }.map(explain).best(by: \.rank) }
    guard !candidates.isEmpty else { return [explain(nil)] }
    let all = candidates.map(explain)
    let best = all.best(by: \.rank)
    guard !best[0].fits else { return best }
    let rest = index.app.covering(keys).prefix(Self.searchLimit).lazy.filter { app in
      !candidates.contains { $0 === app }
    }
    if let fitting = rest.map(explain).first(where: \.fits) { return [fitting] }
    // A stale reply has a few spare keys, which another operation may happen to select. Its name then says more.
    let named = all.filter { $0.explained * 10 >= best[0].explained * 9 && $0.errors <= best[0].errors }.best {
      names.score($0.title)
    }
    return best[0].errors > 0 && names.score(named[0].title) > 0 ? named.best(by: \.rank) : best
  }

  /// The app's operations that the reply's file, function or constant is named after.
  private var namesakes: [AppOperation] {
    reply.ownNames.flatMap { name in
      project.catalog.pairingIndex.app.namesakes(of: name).filter { reply.form == .fixture || isTelling($0) }
    }
  }

  /// A name of one word is as likely to say what the reply holds.
  private func isTelling(_ app: AppOperation) -> Bool { NameLikeness.stem(of: app.operation.title).count > 1 }

  /// Whether a fixture that seems to be no reply was still meant as one to its namesake.
  private func saysItIs(_ app: AppOperation) -> Bool {
    guard reply.form == .fixture, !reply.mayBeChance, case .json(let body) = reply.body else { return false }
    let word = NameLikeness.stem(of: app.operation.title)
    let keys = (body.root[.data] ?? body.root).members?.map(\.key.description.lowercasedWords) ?? []
    return isTelling(app) || keys == [word]
  }

  /// For a reply of which its operation selects little: a warning, and what the schema says of the rest.
  private func findings(ofRestOf body: ValueDocument, beyond explanation: Explanation) -> [Finding] {
    let message =
      "no operation selects most of this reply: the nearest, \(explanation.title), has \(explanation.explained) of its "
      + "\(explanation.explained + explanation.unexplained) keys, and the rest was checked against the schema"
    var expectation = Expectation.schema
    expectation.isSentAsWritten = true
    let rest = project.bodyChecker.check(body, against: expectation).filter { finding in
      finding.path.map { path in path.indices.contains { explanation.unselected.contains(Array(path[...$0])) } } == true
    }
    return [Finding(.unpairedReply, message, at: reply.location).with(.warning)] + rest
  }
}

extension FoundReply {
  /// Its hints, without the last, which is the name of what holds it and others.
  var ownNames: ArraySlice<String> { hints.dropLast() }
}

extension Value {
  /// Whether an object in it has the key that only GraphQL's have.
  fileprivate var hasTypename: Bool {
    self[.typename] != nil || (items ?? members?.map(\.value) ?? []).contains(where: \.hasTypename)
  }
}
