import ContractBase
import GraphQLSyntax

/// How much was known when a body was checked, from the most to the least.
package enum CheckLevel: String, CaseIterable, Sendable {
  case operation, selector, schema, nothing
}

/// What a body is checked against.
package struct Expectation: Sendable {
  package let level: CheckLevel
  package let operation: ResolvedOperation?
  /// The values of variables that are known.
  package let variables: [Value.Member]
  /// Whether the configured client had no hand in the operation, and so added nothing to it.
  package var isSentAsWritten = false
  /// Whether the body is only what a test gives, of which the rest is filled in and what isn't selected is left out.
  package var isOfGiven = false

  package static func operation(_ operation: ResolvedOperation, variables: [Value.Member]) -> Expectation {
    Expectation(level: .operation, operation: operation, variables: variables)
  }

  package static func selector(_ selector: ResolvedOperation, variables: [Value.Member]) -> Expectation {
    Expectation(level: .selector, operation: selector, variables: variables)
  }

  package static let schema = Expectation(level: .schema, operation: nil, variables: [])
}

/// Checks that a reply is one that the server could send (specification, section 7.1).
package struct BodyChecker: Sendable {
  package let schema: Schema
  package var conventions: Conventions
  /// It is set if a body has a key that isn't selected.
  package var metUnselectedKey: Locked<Bool>?

  package init(schema: Schema, conventions: Conventions = Conventions()) {
    self.schema = schema
    self.conventions = conventions
  }

  /// Whether the schema has anything to say about this reply. A failure's body need not be GraphQL.
  package static func applies(to body: Value, status: Int) -> Bool {
    (200..<300).contains(status) || body[.data] != nil
  }

  package func check(_ body: ValueDocument, against expectation: Expectation, observer: (any BodyObserver)? = nil)
    -> [Finding]
  {
    let plan = SelectionPlan(schema: schema, operation: expectation.operation, variables: expectation.variables)
    plan.addsTypenames = conventions.client == .apolloIOS
    var body = body
    if expectation.isOfGiven, let members = body.root.members {
      let given = GivenValues(plan: plan, conventions: conventions)
      body.root.kind = .object(
        members.map { Value.Member($0.key, $0.key == .data ? given.keyed($0.value) : $0.value, keySpan: $0.keySpan) })
    }
    var envelope = Envelope(body: body, needsEnvelope: conventions.client != nil)
    guard let data = envelope.data(selectedBy: expectation.level == .operation ? expectation.operation : nil),
      let members = data.value.members
    else { return envelope.findings }
    let kinds = expectation.operation.map { [$0.definition.kind] } ?? OperationKind.allCases
    var conventions = conventions
    if expectation.isSentAsWritten { conventions.client = .plain }
    func walk(observer: (any BodyObserver)?, gathersObjects: Bool) -> DataChecker {
      let checker = DataChecker(
        plan: plan, conventions: conventions, source: body.source, level: expectation.level,
        isOfGiven: expectation.isOfGiven, observer: observer)
      checker.path = data.path
      checker.errorPaths = envelope.errorPaths
      if gathersObjects { checker.objects = [] }
      let check = {
        checker.check(
          root: data.value, members: members, among: kinds.compactMap { schema.composite(schema.rootName($0)) })
      }
      // In a debug build, each level takes 6 KB of stack.
      if data.value.isDeeper(than: 40) { onLargeStack(check) } else { check() }
      return checker
    }
    let checker = walk(observer: observer, gathersObjects: false)
    if checker.metUnselectedKey { metUnselectedKey?.withLock { $0 = true } }
    if expectation.isOfGiven, expectation.level == .operation, checker.findings.isEmpty,
      let idle = idleness(of: members, givenTo: expectation.operation, in: body.source)
    {
      return envelope.findings + [idle]
    }
    // Most bodies meet no open condition, and so pay for no second walk.
    if plan.hasOpenConditions, !expectation.isOfGiven, !data.value.hasHoleAsKey,
      let objects = walk(observer: nil, gathersObjects: true).objects
    {
      checker.checkConditions(of: objects, hasNext: body.root[.hasNext]?.boolean)
    }
    return envelope.findings + checker.findings
  }

  /// A key that isn't selected does no harm, but where none is, the data was meant for another operation.
  private func idleness(of given: [Value.Member], givenTo operation: ResolvedOperation?, in source: Source) -> Finding?
  {
    guard let operation, let root = schema.root(operation.definition.kind), let first = given.first else { return nil }
    let plan = SelectionPlan(schema: schema, operation: operation)
    let layout = plan.layout(of: plan.rootShape(on: root), on: root)
    guard !layout.isIncomplete, given.allSatisfy({ layout.slot(forGiven: $0.key) == nil }) else { return nil }
    let message =
      "\(operation.title) doesn't select \(listed(given.map(\.key))), so nothing that is given is sent; "
      + "it selects \(listed(layout.slots.map(\.key), "and"))"
    var finding = Finding(.unselectedField, message, at: source[first.keySpan]).with(.warning)
    finding.path = [.key(.data), .key(first.key)]
    return finding
  }
}
