import ContractBase
import GraphQLSyntax

/// Why a contract doesn't answer a request. The cases run from the farthest miss to the nearest.
package enum Mismatch {
  case notGraphQL
  case url
  case noText
  case kind(OperationKind)
  case operation(Name)
  case runsAnother(Name)
  case named
  case field([Name])
  case argument([Name], Value.Member, found: Value?)
  case variable(Value.Member, found: Value?)
  case present(Name)
  /// The request selects more than an exact contract does.
  case wider
  case header(Header, isPresent: Bool)
  case method(String)
  /// With no reason, the filter hasn't been asked.
  case filter(String?)
  case scenario(String)
  case usedUp(Int)
  /// Voodoo's router took another way, and never goes back.
  case passedOver

  package var nearness: Int {
    switch self {
    case .notGraphQL: 0
    case .url, .noText, .kind: 1
    case .operation, .runsAnother, .named: 2
    case .field(let path): path.count > 1 ? 4 : 3
    case .argument, .wider: 5
    case .variable, .present: 6
    case .header: 7
    case .method: 8
    case .filter: 9
    case .scenario: 10
    case .usedUp, .passedOver: 11
    }
  }

  /// Completes "the nearest stub ...".
  package func explanation(for call: Call) -> String {
    let secrets = RequestSecrets(of: call.graphQL ?? GraphQLCall())
    /// What is wanted and what was found, neither with a credential.
    func shown(_ wanted: Value.Member, _ found: Value?, isCredential: Bool = false) -> (wanted: String, found: String) {
      func text(of value: Value) -> String {
        let shown =
          isCredential ? value.withheld : secrets.shown([Value.Member(wanted.key, value)]).first?.value ?? value
        return shown.literal.shortened(to: 120)
      }
      let (own, other) = (text(of: wanted.value), found.flatMap { $0.variable == nil ? text(of: $0) : nil } ?? "none")
      return (own, own == other ? "another value" : other)
    }
    switch self {
    case .notGraphQL: return "needs a GraphQL request"
    case .url: return "has another URL"
    case .noText: return "needs the query's text, which the request doesn't have"
    case .kind(let kind): return "needs a \(kind.rawValue)"
    case .operation(let name):
      let names =
        call.graphQL.map { $0.document?.operations.compactMap(\.name) ?? [$0.operationName].compactMap { $0 } } ?? []
      let hint = Suggestions.hint(for: name, among: names)
      return
        "needs the operation \(name), but the request has \(names.isEmpty ? "no named operation" : listed(names, "and"))\(hint)"
    case .runsAnother(let name): return "doesn't list \(name), which the request runs"
    case .named: return "has no name, so in Voodoo's dialect it needs an operation with none"
    case .field(let path): return "needs the field \(path.map(PathStep.key).dotted), which the request doesn't select"
    case .argument(let path, let wanted, let found):
      let isPart = !wanted.key.isCredential && wanted.key.isCredential(inCredential: path.last?.isCredential == true)
      let values = shown(wanted, found, isCredential: isPart)
      return
        "needs \(path.map(PathStep.key).dotted)(\(wanted.key): \(values.wanted)), but the request has \(values.found)"
    case .variable(let wanted, let found):
      let values = shown(wanted, found)
      return "needs the variable \(wanted.key) to be \(values.wanted), but the request has \(values.found)"
    case .wider: return "is exact, and the request selects more"
    case .present(let name): return "needs the variable \(name) to be absent, but the request has it"
    case .header(let wanted, let isPresent):
      let value = Credential.isHeader(named: wanted.name) ? Credential.mark : wanted.value
      return
        "needs the header \(wanted.name): \(value), but the request has \(isPresent ? "another value" : "none")"
    case .method(let method): return "needs \(method), but the request is a \(call.request.method)"
    case .filter(let reason): return reason ?? "has a condition that wasn't tried"
    case .scenario(let name): return "is active only in the scenario \(name)"
    case .passedOver:
      return "lies behind another path that takes a segment of the request, and Voodoo's router never goes back"
    case .usedUp(let times): return "is used up, after \(counted(times, "answer"))"
    }
  }
}

extension Contract {
  /// Most contracts are ruled out by the operation's name alone, with no reason worked out.
  package func matches(_ call: Call) -> Bool {
    if let soleName, let name = call.graphQL?.operationName, name != soleName { return false }
    return mismatch(with: call) == nil
  }

  /// Why this contract doesn't match, leaving aside its scenario and its `times`.
  package func mismatch(with call: Call) -> Mismatch? {
    switch target {
    case .graphQL:
      guard let graphQL = call.graphQL else { return .notGraphQL }
      if case .failure(let miss) = match(graphQL) { return miss.reason }
      // A call that stands for many may have any variable.
      if let name = conditions.absent.first(where: { graphQL.isGeneral || graphQL.variables[$0] != nil }) {
        return .present(name)
      }
      if conditions.isExact, let mismatch = inexactness(of: graphQL) { return mismatch }
    case .http(let selector):
      if selector.parameters(in: call.request.url) == nil { return .url }
    case .anything:
      break
    case .objects:
      return .notGraphQL
    }
    for header in conditions.headers {
      let value = call.request.headers[header.name]
      if value != header.value { return .header(header, isPresent: value != nil) }
    }
    if let method = conditions.method, method != call.request.method { return .method(method) }
    guard let filter = conditions.filter else { return nil }
    guard let verdict = call.objections[ObjectIdentifier(filter)] else { return .filter(nil) }
    return verdict.map(Mismatch.filter)
  }

  /// The operations of the call that this contract may be answering, or nil if it doesn't match.
  package func operations(matching call: GraphQLCall) -> [ResolvedOperation]? { try? match(call).get() }

  private struct Miss: Error {
    let reason: Mismatch
  }

  /// A persisted query matches with no operations.
  private func match(_ call: GraphQLCall) -> Result<[ResolvedOperation], Miss> {
    var candidates = call.runnable
    var nearest = Mismatch.noText
    if case .operations(let uses) = selector {
      let present = call.document.map { $0.operations.compactMap(\.name) } ?? call.assumedNames
      if let absent = uses.first(where: { present?.contains($0.name) == false }) {
        return .failure(Miss(reason: .operation(absent.name)))
      }
      let ignoresName = conditions.dialect.ignoresOperationName && present != nil
      guard ignoresName || call.operationName.map({ name in uses.contains { $0.name == name } }) ?? (present != nil)
      else {
        return .failure(
          Miss(reason: present == nil ? .operation(uses[0].name) : .runsAnother(call.operationName ?? uses[0].name)))
      }
      if call.document == nil {
        return variableMismatch(call.variables).map { .failure(Miss(reason: $0)) } ?? .success([])
      }
      let listed = candidates.filter { operation in uses.contains { $0.name == operation.name } }
      if !ignoresName || !listed.isEmpty { candidates = listed }
    } else if let name = call.operationName, call.document != nil {
      nearest = .runsAnother(name)
    }
    if case .queries(let selectors, _) = selector, let operations = call.document?.operations {
      for selector in selectors {
        let mismatches = operations.compactMap { mismatch(of: selector, with: $0, in: call) }
        if mismatches.count == operations.count, let reason = mismatches.max(by: { $0.nearness < $1.nearness }) {
          return .failure(Miss(reason: reason))
        }
      }
    }
    var isFirst = true
    candidates.removeAll { operation in
      let values = call.values(for: operation)
      let selectors = selector?.queries ?? []
      let mismatches = selectors.compactMap { self.mismatch(of: $0, with: operation, in: call) }
      let mismatch = mismatches.count == selectors.count ? mismatches.first : nil
      guard let mismatch = mismatch ?? variableMismatch(values) else { return false }
      if isFirst || mismatch.nearness > nearest.nearness { nearest = mismatch }
      isFirst = false
      return true
    }
    return candidates.isEmpty ? .failure(Miss(reason: nearest)) : .success(candidates)
  }

  private func mismatch(of selector: ResolvedOperation, with operation: ResolvedOperation, in call: GraphQLCall)
    -> Mismatch?
  {
    if !conditions.dialect.anonymousSelectorsMatchNamedOperations, selector.name == nil, operation.name != nil {
      return .named
    }
    var matcher = SelectorMatcher(selector: selector, operation: operation, values: call.values(for: operation))
    return matcher.mismatch()
  }

  private func inexactness(of call: GraphQLCall) -> Mismatch? {
    guard !call.isGeneral else { return .wider }
    if let selector = selector?.queries.first, !call.runnable.contains(where: { $0.selectsNoMore(than: selector) }) {
      return .wider
    }
    return variables.first { call.variables[$0.key]?.isExactly($0.value) != true }
      .map { .variable($0, found: call.variables[$0.key]) }
  }

  private func variableMismatch(_ values: [Value.Member]) -> Mismatch? {
    variables.first { values[$0.key]?.includes($0.value) != true }.map { .variable($0, found: values[$0.key]) }
  }
}
