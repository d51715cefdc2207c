import ContractBase
import ContractCore
import GraphQLSyntax
import GraphQLTypes

/// What is known of the GraphQL requests that a contract answers, and what is wrong with its selector.
struct ContractTargets {
  /// A body must fit every execution of one alternative. Only a selector of several operations has more.
  private(set) var alternatives: [[Execution]] = []
  private(set) var findings = JudgedFindings()
  /// Whether the executions can be sent to a server as they are.
  private(set) var isWhole = false
  /// Whether the executions' variables are all known, so that any other is a mistake.
  private(set) var declaresAllVariables = true
  /// Whether it names an operation in a project that has none, so that the schema is all that is known.
  private(set) var mayBeAnyOperation = false

  private let contract: Contract
  private let project: Project

  /// The operation that a selector came nearest to matching, and what differed.
  private struct NearMiss {
    let app: AppOperation
    let mismatch: Mismatch
  }

  /// `isTaken` says whether an earlier contract answers every request for an execution.
  init(_ contract: Contract, pairing: Pairing?, in project: Project, isTaken: (Execution) -> Bool) {
    self.contract = contract
    self.project = project
    if let pairing {
      alternatives = (pairing.operation.map(project.catalog.family) ?? []).map { [Execution($0, values: [])] }
      findings = project.rules.judge(pairing.findings)
      isWhole = pairing.operation != nil
      mayBeAnyOperation = pairing.operation == nil
      return
    }
    switch contract.selector {
    case .operations(let names): resolve(names)
    case .query(let operation, let document) where contract.origin == .recording || contract.conditions.isExact:
      resolve(sent: operation, document)
    case .query(let selector, let document): resolve(selector, document, isTaken: isTaken)
    case .queries(let selectors, let document):
      for selector in selectors { resolve(selector, document, isTaken: { _ in false }) }
      findings = findings.distinct
    case nil: break
    }
  }

  private mutating func resolve(_ names: [NameUse]) {
    var unknown: [Finding] = []
    for use in names {
      let found = project.catalog.named(use.name)
      if found.isEmpty {
        unknown += absence(of: use).map { [$0.naming(use.name)] } ?? []
      } else {
        // A reply needs to fit only one of the texts that code may put together.
        let variants = found.count == 1 ? project.catalog.family(of: found[0]).dropFirst() : []
        alternatives += ([found] + variants.map { [$0] }).map { $0.map { Execution($0, values: contract.variables) } }
      }
    }
    findings = project.rules.judge(unknown)
    isWhole = !alternatives.isEmpty
    mayBeAnyOperation = alternatives.isEmpty && unknown.isEmpty
    let declaring = alternatives.filter { $0.allSatisfy(declaresVariables) }
    if !declaring.isEmpty { alternatives = declaring }
  }

  private mutating func resolve(sent operation: ResolvedOperation, _ document: Document) {
    let validator = OperationValidator(schema: project.schema, conventions: project.settings.conventions.onTheWire)
    findings = project.rules.judge(validator.validate(document))
    alternatives = [[Execution(operation, from: .recording, values: contract.variables)]]
    isWhole = true
  }

  private func absence(of use: NameUse) -> Finding? {
    let catalog = project.catalog
    if let file = catalog.brokenFile(mentioning: use.name) {
      let message = "\(use.name) may be in \(file.path), which can't be read, so this body isn't checked"
      return Finding(.uncheckedBody, message, at: use.location).awaitingRequest
    }
    guard !catalog.operations.isEmpty else { return nil }
    let message = "the app has no operation named \(use.name)\(catalog.hint(forOperation: use.name))"
    return Finding(.unknownOperation, message, at: use.location)
  }

  private mutating func resolve(_ selector: ResolvedOperation, _ document: Document, isTaken: (Execution) -> Bool) {
    let catalog = project.catalog
    let validation = project.validator.validate(selector: selector)
    let selectors = contract.selector?.queries ?? []
    let unused = document.fragments.filter { fragment in selectors.allSatisfy { $0.fragments[fragment.name] == nil } }
    findings += project.rules.judge(
      DocumentRules.check(document) + validation.findings.map(catalog.withFragmentHint)
        + project.validator.validate(unused: unused) { selector.fragments[$0.name] ?? catalog.fragment(for: $0) })

    var nearest: NearMiss?
    func search(byArguments: Bool) -> [Execution] {
      (contract.origin == .endpoint ? [] : catalog.candidates(for: selector, byArguments: byArguments)).filter {
        selector.name != nil
          || (!$0.operation.isLocal
            && ($0.operation.name == nil || contract.conditions.dialect.anonymousSelectorsMatchNamedOperations))
      }.compactMap { match(selector, in: document, to: $0, &nearest) }
    }
    var matches = search(byArguments: true)
    if matches.isEmpty, selector.name == nil {
      // The nearest may differ in an argument.
      nearest = nil
      matches = search(byArguments: false)
    }
    let isNewOperation = validation.isWhole && selector.name.map { catalog.named($0).isEmpty } == true
    if matches.isEmpty, contract.origin != .endpoint, contract.origin != .source, !catalog.operations.isEmpty,
      !isNewOperation, !findings.hasErrors
    {
      findings += project.rules.judge([unmatched(selector, nearest: nearest)])
    }
    // An operation that doesn't declare the contract's variables never sends them, so it isn't answered.
    let declaring = matches.filter(declaresVariables)
    let answered = (declaring.isEmpty ? matches : declaring).filter { !isTaken($0) }
    let own = Execution(selector, from: .selector, values: contract.variables, variables: validation.variables)
    // A test's endpoint gets only the requests of that test.
    alternatives += answered.isEmpty ? [[own]] : contract.origin == .source ? answered.map { [$0] } : [answered]
    isWhole = !answered.isEmpty || validation.isWhole
    declaresAllVariables = !answered.isEmpty || (validation.isWhole && !selector.definition.variables.isEmpty)
  }

  private func match(
    _ selector: ResolvedOperation, in document: Document, to app: AppOperation, _ nearest: inout NearMiss?
  )
    -> Execution?
  {
    var matcher = SelectorMatcher(
      selector: selector, operation: app.operation, values: contract.variables, pinsVariables: true)
    if let mismatch = matcher.mismatch() {
      // Another name or kind says nothing of what was meant.
      let floor = nearest?.mismatch ?? .operation(.query)
      if mismatch.nearness > floor.nearness { nearest = NearMiss(app: app, mismatch: mismatch) }
      return nil
    }
    // A literal that pins a variable is in the selector's own text, so it is placed in the contract's file.
    let pins = matcher.values[contract.variables.count...].map { pin in
      let span = document.source[pin.value.span].resolved.span
      return Value.Member(pin.key, pin.value.placed(at: span), keySpan: span)
    }
    return Execution(app, values: contract.variables + pins)
  }

  private func unmatched(_ selector: ResolvedOperation, nearest: NearMiss?) -> Finding {
    let hint = nearest == nil ? selector.name.map(project.catalog.hint(forOperation:)) ?? "" : ""
    let finding = Finding(
      .unmatchedSelector, "this selector matches none of the app's operations\(hint)", at: selector.definition.location)
    guard let nearest else { return finding }
    let operation = nearest.app.operation
    let reason = nearest.mismatch.explanation(for: Call(WireRequest(method: "POST", url: RequestURL("")), graphQL: nil))
    return finding.noting(
      "the nearest is \(operation.title): the selector \(reason)", at: operation.definition.location)
  }

  private func declaresVariables(_ execution: Execution) -> Bool {
    contract.variables.allSatisfy { given in execution.variables.contains { $0.name == given.key } }
  }
}

extension Contract {
  /// A query builder declares only the variables that it sends, so a name that is like none of them may still be right.
  func vacuousAbsences(
    for operation: ResolvedOperation, catalog: OperationCatalog
  ) -> [Finding] {
    guard case let absent = conditions.filter?.absentVariables ?? conditions.absent, !absent.isEmpty
    else { return [] }
    let declared = operation.definition.variables.map(\.name)
    let isApps = operation.definition.name.map { !catalog.named($0).isEmpty } ?? false
    return absent.filter { !declared.contains($0) }.compactMap { name in
      let hint = Suggestions.hint(for: name, among: declared)
      guard isApps || !hint.isEmpty else { return nil }
      let message = "\(operation.title) doesn't declare $\(name), so it is always absent\(hint)"
      return Finding(.unknownVariable, message, at: location).with(.warning)
    }
  }
}
