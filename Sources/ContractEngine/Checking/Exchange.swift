import ContractBase
import ContractCore
import ContractReplies
import GraphQLTypes

/// What was asked and what was answered, as far as each is known.
package struct Exchange: Sendable {
  package enum Question: Sendable {
    /// The reply must fit each of these.
    case executions([Execution])
    /// Some operation of the schema, whose text isn't known.
    case anyOperation(Expectation)
    /// Nothing that a schema speaks of, or an operation that should be known and isn't.
    case uncheckable

    var executions: [Execution] { if case .executions(let executions) = self { executions } else { [] } }

    package var expectations: [Expectation] {
      if case .anyOperation(let expectation) = self { [expectation] } else { executions.map(\.expectation) }
    }
  }

  /// The values of variables that are to be checked.
  package enum Variables: Sendable {
    case none
    /// Some of them, as a user wrote them in `source`. With `mustBeDeclared`, the operation has to know each.
    case pinned([Value.Member], in: Source, mustBeDeclared: Bool)
    /// All that a client sent.
    case sent(GraphQLCall)
  }

  package var question: Question
  package var variables = Variables.none
  /// The document that a client sent, which a server would validate as a whole.
  var document: RequestDocument?
  /// What a client asked for, in place of what the configuration says.
  var onError: ErrorBehavior?
  package var reply: RenderedReply?

  package init(_ question: Question, variables: Variables = .none, reply: RenderedReply?) {
    self.question = question
    self.variables = variables
    self.reply = reply
  }
}

package struct ExchangeFindings: Sendable {
  /// What is wrong with the operation and its variables.
  package let request: JudgedFindings
  package internal(set) var reply: JudgedFindings
  /// How much was known when the body was checked.
  package internal(set) var level: CheckLevel
  /// Whether the body has a key that its selector lacks.
  let exceedsSelector: Bool
}

extension Project {
  /// The one check of an exchange, which `verify`, the library, the server and `--provider` all call.
  package func check(_ exchange: Exchange) -> ExchangeFindings {
    let executions = exchange.question.executions
    var request: [Finding] = exchange.document.map(validate) ?? []
    for execution in executions { request += validate(exchange.variables, for: execution) }
    for execution in executions { request += validate(execution) }
    let expectations = exchange.question.expectations
    var checker = bodyChecker
    if expectations.contains(where: { $0.level == .selector }) { checker.metUnselectedKey = Locked(false) }
    if let onError = exchange.onError { checker.conventions.onError = onError }
    let reply = exchange.reply.map { ReplyFindings(of: $0, against: expectations, by: checker).all } ?? []
    let isObject = exchange.reply?.checkableBodies.contains { $0.root.members != nil } == true
    let level = isObject ? expectations.last?.level ?? .nothing : .nothing
    return ExchangeFindings(
      request: rules.judge(request), reply: rules.judge(reply), level: level,
      exceedsSelector: checker.metUnselectedKey?.withLock { $0 } == true)
  }

  /// The position of the execution that the body fits best.
  func bestFit(of body: ValueDocument, isGiven: Bool = false, among executions: [Execution]) -> Int {
    guard executions.count > 1 else { return 0 }
    let costs = executions.map { execution in
      var expectation = execution.expectation
      expectation.isOfGiven = isGiven
      let findings = rules.judge(bodyChecker.check(body, against: expectation))
      return (errors: findings.errors.count, all: findings.count)
    }
    return costs.indices.min { costs[$0] < costs[$1] } ?? 0
  }

  private func validate(_ document: RequestDocument) -> [Finding] {
    document.validation {
      switch document.parsed {
      case .success(let parsed):
        OperationValidator(schema: schema, conventions: settings.conventions.onTheWire).validate(parsed)
      case .failure(let syntaxError): [syntaxError]
      case nil: []
      }
    }
  }

  private func validate(_ execution: Execution) -> [Finding] {
    switch execution.origin {
    // The operation is a case of its own, which has its warnings and says what wasn't read of it.
    case .app(let app): validate(app).filter { $0.isError && $0.code != .unreadSource }
    case .text: validator.validate(execution.operation)
    // A selector is validated as it is resolved, and a request with the rest of its document.
    case .selector, .request, .recording: []
    }
  }

  private func validate(_ variables: Exchange.Variables, for execution: Execution) -> [Finding] {
    switch variables {
    case .none:
      return []
    case .sent(let call):
      let source = Source(path: "request", bytes: [], nameLifetime: .transient)
      // Apollo iOS adds a variable for each file, named by its path, or by that of its list.
      let added = Set(call.files?.mappedPaths.flatMap { [$0, $0.dropLast()].map { $0.joined(separator: ".") } } ?? [])
      let given = added.isEmpty ? call.variables : call.variables.filter { !added.contains($0.key.description) }
      let ignored = undeclared(among: given, in: source, by: execution, so: ", so a server ignores it").map {
        $0.with(.warning)
      }
      return validator.validate(request: call.variables, in: source, for: execution.operation) + ignored
        + findings(ofFilesOf: call, for: execution.operation)
    case .pinned(let values, let source, let mustBeDeclared):
      guard !values.isEmpty else { return [] }
      return (mustBeDeclared ? undeclared(among: values, in: source, by: execution) : [])
        + validator.validate(values: values, in: source, against: execution.variables, of: execution.operation)
    }
  }

  private func undeclared(
    among values: [Value.Member], in source: Source, by execution: Execution, so outcome: String = ""
  ) -> [Finding] {
    values.lazy.filter { given in !execution.variables.contains { $0.name == given.key } }.prefix(100).map { given in
      let hint = Suggestions.hintOrChoices(for: given.key, among: execution.variables.map(\.name))
      let message =
        "\(execution.operation.title) has no variable $\(given.key.description.shortened())\(outcome)\(hint)"
      return Finding(.unknownVariable, message, at: source[given.keySpan]).naming("$\(given.key)")
    }
  }
}
