import GraphQLSyntax
import GraphQLTypes

/// Checks an engine's contracts as they become active, and then each request and reply that passed through it.
struct Audit {
  private struct Statement: Hashable {
    let place: String?
    let message: String

    init(_ finding: Finding) {
      place = finding.location?.description
      message = finding.message
    }
  }

  private let setting: Setting
  /// In the order in which they were checked.
  private var checked: [Contract: Int] = [:]
  /// The findings of bodies that no real request has been checked against yet.
  private var provisional: [Contract: JudgedFindings] = [:]
  private var recorded = JudgedFindings()
  private var seen: Set<Statement> = []
  private var chosenScenarios: Set<String>
  private var knownScenarios: Set<String> = []

  init(in setting: Setting, scenario: String?) {
    self.setting = setting
    chosenScenarios = Set([scenario].compactMap { $0 })
  }

  private var rules: Rules { setting.configuration.rules }

  var findings: JudgedFindings {
    var all = JudgedFindings()
    for (_, findings) in provisional.sorted(by: { checked[$0.key] ?? 0 < checked[$1.key] ?? 0 }) { all += findings }
    let unknown = chosenScenarios.subtracting(knownScenarios).sorted().map { name in
      let hint = knownScenarios.isEmpty ? "" : Suggestions.hintOrChoices(for: name, among: knownScenarios.sorted())
      return Finding(.unknownScenario, "the scenario \(name) was chosen, but no stub has it\(hint)", at: nil).naming(
        name)
    }
    return all + recorded + rules.judge(unknown)
  }

  private mutating func record(_ findings: JudgedFindings) {
    recorded += findings.keeping { seen.insert(Statement($0)).inserted }
  }

  // MARK: Contracts

  /// Takes in the contracts of a router from `start` on. It throws, and keeps nothing of them, if an active one has an
  /// error that no request could excuse.
  mutating func admit(_ router: Router, from start: Int, scenario: String?) throws {
    var next = self
    let errors = next.checkContracts(of: router, scenario: scenario, from: start)
    guard errors.isEmpty else { throw FatalFindings(Array(errors)) }
    self = next
    knownScenarios.formUnion(router.contracts[start...].compactMap(\.conditions.scenario))
  }

  mutating func choose(_ scenario: String?, among routers: [Router]) {
    if let scenario { chosenScenarios.insert(scenario) }
    for router in routers { record(checkContracts(of: router, scenario: scenario, from: 0)) }
  }

  /// Checks the active contracts that haven't been checked, and returns the errors that no request could excuse.
  private mutating func checkContracts(of router: Router, scenario: String?, from start: Int) -> JudgedFindings {
    var errors = JudgedFindings()
    for position in start..<router.contracts.count {
      let contract = router.contracts[position]
      guard contract.isActive(in: scenario), checked[contract] == nil else { continue }
      checked[contract] = checked.count
      let (findings, level) = check(at: position, in: router)
      // Without the operation, a key that is no field may yet be an alias that the request has.
      func isCertain(_ finding: Finding) -> Bool {
        finding.isError && (finding.code != .unknownField || level == .operation)
      }
      errors += findings.keeping(where: isCertain)
      record(findings.keeping { !isCertain($0) && $0.topic != .body })
      if case let open = findings.keeping(where: { !isCertain($0) && $0.topic == .body }), !open.isEmpty {
        provisional[contract] = open
      }
    }
    return errors
  }

  private mutating func check(at position: Int, in router: Router) -> (findings: JudgedFindings, level: CheckLevel) {
    let contract = router.contracts[position]
    if let project = setting.project {
      let checked = CheckedContract(at: position, in: router, project: project)
      record(router.unreachability(of: checked, at: position))
      recordDoubts(about: checked.rendered, of: contract)
      return (checked.findings.blaming(contract), checked.level)
    }
    record(router.unreachability(of: nil, at: position))
    do {
      let reply = try contract.rehearse(on: .rehearsal(nil) { _, _ in nil }, in: setting)
      recordDoubts(about: reply, of: contract)
      return (rules.judge([reply?.unsupported].compactMap { $0 }), .nothing)
    } catch {
      return (rules.judge([Finding(error)]), .nothing)
    }
  }

  private mutating func record(_ finding: Finding?) { if let finding { record(rules.judge([finding])) } }

  private mutating func recordDoubts(about reply: RenderedReply?, of contract: Contract) {
    guard let reply, !reply.doubts.isEmpty, contract.uncheckedReason == nil else { return }
    record(rules.judge(reply.doubts))
  }

  // MARK: Exchanges

  mutating func check(_ events: [Engine.Event]) {
    for event in events {
      switch event {
      case .fault(let finding): record(finding)
      case .answer(let call, let contract, let reply): check(call, answeredBy: contract, with: reply)
      }
    }
  }

  private mutating func check(_ call: Call, answeredBy contract: Contract, with reply: RenderedReply?) {
    recordDoubts(about: reply, of: contract)
    // A REST request may have a `query` of its own.
    guard let graphQL = call.graphQL, contract.selector != nil || graphQL.document?.operations.isEmpty == false else {
      return
    }
    if call.request.method == "GET", let mutation = graphQL.runnable.first, mutation.definition.kind == .mutation {
      let message =
        "the mutation \(mutation.title) was sent with GET, which a server refuses with 405; send it with POST"
      record(Finding(.invalidRequest, message, at: contract.location).with(.warning))
    }
    if let operation = graphQL.runnable.first { record(rules.judge(vacuousAbsences(in: contract, for: operation))) }
    guard let project = setting.project else { return }
    let exchange = SentExchange(graphQL, answeredBy: contract, with: reply, in: project)
    if exchange.showsWhatIsSelected { provisional[contract] = nil }
    let said = Set(provisional[contract]?.map(Statement.init) ?? [])
    record(exchange.findings.keeping { said.isEmpty || !said.contains(Statement($0)) }.blaming(contract))
  }

  /// A query builder declares only the variables that it sends, so a name that is like none of them may still be right.
  private func vacuousAbsences(in contract: Contract, for operation: ResolvedOperation) -> [Finding] {
    guard let absent = contract.conditions.filter?.absentVariables, !absent.isEmpty else { return [] }
    let declared = operation.definition.variables.map(\.name)
    let isApps = operation.definition.name.map { !setting.catalog.named($0).isEmpty } ?? false
    return absent.filter { !declared.contains($0) }.compactMap { name in
      let hint = Suggestions.hint(for: name, among: declared)
      guard isApps || !hint.isEmpty else { return nil }
      let message = "\(operation.title) doesn't declare $\(name), so it is always absent\(hint)"
      return Finding(.unknownVariable, message, at: contract.location).with(.warning)
    }
  }
}

extension JudgedFindings {
  /// A finding in a body file or an operation also says which stub it is about.
  fileprivate func blaming(_ contract: Contract) -> JudgedFindings {
    reworded { finding in
      guard finding.location?.path != contract.location.path else { return }
      finding = finding.noting("in the stub \(Value(contract.name).json)", at: contract.location)
    }
  }
}
