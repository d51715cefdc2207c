import GraphQLSyntax
import GraphQLTypes

/// What is known of the requests that a GraphQL contract answers, and what is wrong with its selector.
package struct ContractTargets: Sendable {
  /// An operation that the contract answers, with the values that the contract fixes for its variables.
  package struct Target: Sendable {
    package let operation: ResolvedOperation
    package let pinned: [Value.Member]
    package let variables: [VariableSignature]
    /// Nil for the selector itself.
    package let app: AppOperation?

    package var expectation: Expectation {
      app == nil ? .selector(operation, variables: pinned) : .operation(operation, variables: pinned)
    }
  }

  /// A body must fit every target of one alternative. Only a list of names has several; a lone unknown name has none.
  package private(set) var alternatives: [[Target]] = []
  package private(set) var findings: [Finding] = []
  /// Whether the targets can be sent to a server as they are.
  package private(set) var isWhole = true
  /// Whether a name's operation is unknown though the app's operations are there, so that no check means anything.
  package private(set) var isUnknown = false

  private let contract: Contract
  private let project: Project

  /// `isTaken` says whether an earlier contract answers every request for a target.
  init(_ contract: Contract, selector: GraphQLSelector, in project: Project, isTaken: (Target) -> Bool) {
    self.contract = contract
    self.project = project
    switch selector {
    case .operations(let names): resolve(names)
    case .query(let selector, let document): resolve(selector, document, isTaken: isTaken)
    }
  }

  private func target(_ app: AppOperation, pinned: [Value.Member]) -> Target {
    Target(operation: app.operation, pinned: pinned, variables: app.operation.variableSignatures, app: app)
  }

  private mutating func resolve(_ names: [NameUse]) {
    let catalog = project.catalog
    for use in names {
      let found = catalog.named(use.name)
      if !found.isEmpty {
        alternatives.append(found.map { target($0, pinned: contract.variables) })
      } else if let file = catalog.brokenFile(mentioning: use.name) {
        let message = "\(use.name) may be in \(file.path), which can't be read, so this body isn't checked"
        findings.append(Finding(.unknownOperation, message, at: use.location).with(.warning))
      } else if !catalog.operations.isEmpty {
        let message = "the app has no operation named \(use.name)\(catalog.hint(forOperation: use.name))"
        findings.append(Finding(.unknownOperation, message, at: use.location))
      }
    }
    isUnknown = alternatives.isEmpty && !findings.isEmpty
    let declaring = alternatives.filter { $0.allSatisfy(declaresVariables) }
    if !declaring.isEmpty { alternatives = declaring }
    for target in alternatives.first ?? [] { checkVariables(of: target, isDeclarationComplete: true) }
  }

  private mutating func resolve(_ selector: ResolvedOperation, _ document: Document, isTaken: (Target) -> Bool) {
    let validation = project.validator.validate(selector: selector)
    let unused = document.fragments.filter { selector.fragments[$0.name] == nil }
    findings = DocumentRules.check(document) + validation.findings.map(project.catalog.withFragmentHint)
    findings += project.validator.validate(unused: unused) {
      selector.fragments[$0.name] ?? project.catalog.fragment(for: $0)
    }

    var nearest: (mismatch: Mismatch, app: AppOperation)?
    let matches = project.catalog.candidates(for: selector).compactMap { app -> Target? in
      var matcher = SelectorMatcher(
        selector: selector, operation: app.operation, values: contract.variables, pinsVariables: true)
      guard let mismatch = matcher.mismatch() else {
        // A literal that pins a variable is in the selector's own text, so it is placed in the contract's file.
        let pins = matcher.values[contract.variables.count...].map { pin in
          let span = document.source[pin.value.span].resolved.span
          return Value.Member(pin.key, pin.value.placed(at: span), keySpan: span)
        }
        return target(app, pinned: contract.variables + pins)
      }
      if mismatch.nearness > nearest?.mismatch.nearness ?? 2 { nearest = (mismatch, app) }
      return nil
    }
    let isNewOperation = validation.isWhole && selector.name.map { project.catalog.named($0).isEmpty } == true
    if matches.isEmpty, !project.catalog.operations.isEmpty, !isNewOperation, !findings.hasErrors {
      reportUnmatched(selector, nearest: nearest)
    }
    // An operation that doesn't declare the contract's variables never sends them, so it isn't answered.
    let declaring = matches.filter(declaresVariables)
    let answered = (declaring.isEmpty ? matches : declaring).filter { !isTaken($0) }
    let own = Target(operation: selector, pinned: contract.variables, variables: validation.variables, app: nil)
    alternatives = [answered.isEmpty ? [own] : answered]
    isWhole = !answered.isEmpty || validation.isWhole
    let isDeclarationComplete = !answered.isEmpty || (validation.isWhole && !selector.definition.variables.isEmpty)
    for target in alternatives[0] { checkVariables(of: target, isDeclarationComplete: isDeclarationComplete) }
  }

  private mutating func reportUnmatched(
    _ selector: ResolvedOperation, nearest: (mismatch: Mismatch, app: AppOperation)?
  ) {
    let hint = selector.name.map(project.catalog.hint(forOperation:)) ?? ""
    var finding = Finding(
      .unmatchedSelector, "this selector matches none of the app's operations\(nearest == nil ? hint : "")",
      at: selector.definition.location)
    if let (mismatch, app) = nearest {
      let reason = mismatch.explanation(for: Call(WireRequest(method: "POST", url: RequestURL("")), graphQL: nil))
      finding = finding.noting(
        "the nearest is \(app.operation.title): the selector \(reason)", at: app.operation.definition.location)
    }
    findings.append(finding)
  }

  private func declaresVariables(_ target: Target) -> Bool {
    contract.variables.allSatisfy { given in target.variables.contains { $0.name == given.key } }
  }

  private mutating func checkVariables(of target: Target, isDeclarationComplete: Bool) {
    guard !contract.variables.isEmpty else { return }
    let (source, names) = (contract.location.source, target.variables.map(\.name))
    for given in contract.variables where isDeclarationComplete && !names.contains(given.key) {
      let message =
        "\(target.operation.title) has no variable $\(given.key)\(Suggestions.hintOrChoices(for: given.key, among: names))"
      findings.append(Finding(.unknownVariable, message, at: source[given.keySpan]))
    }
    findings += project.validator.validate(values: contract.variables, in: source, against: target.variables)
  }
}
