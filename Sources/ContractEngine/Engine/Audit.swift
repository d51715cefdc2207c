import ContractBase
import ContractCore
import ContractReplies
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

  private let environment: Environment
  /// In the order in which they were checked.
  private var checked: [Contract: Int] = [:]
  /// The findings of bodies that no real request has been checked against yet.
  private var provisional: [Contract: JudgedFindings] = [:]
  private var recorded = JudgedFindings()
  private var seen: Set<Statement> = []
  /// What someone has been told of, and hasn't happened again since.
  private var read: Set<Statement> = []
  private var chosenScenarios: Set<String>
  private var knownScenarios: Set<String> = []

  init(in environment: Environment, scenario: String?) {
    self.environment = environment
    chosenScenarios = Set([scenario].compactMap { $0 })
  }

  private var rules: Rules { environment.settings.rules }

  var findings: JudgedFindings {
    var all = JudgedFindings()
    for (_, findings) in provisional.sorted(by: { checked[$0.key] ?? 0 < checked[$1.key] ?? 0 }) { all += findings }
    let unknown = chosenScenarios.subtracting(knownScenarios).sorted().map {
      Self.absence(ofScenario: $0, among: knownScenarios.sorted())
    }
    return all + recorded + rules.judge(unknown)
  }

  fileprivate static func absence(ofScenario name: String, among known: [String]) -> Finding {
    let hint = known.isEmpty ? "" : Suggestions.hintOrChoices(for: name, among: known)
    return Finding(.unknownScenario, "the scenario \(name) was chosen, but no stub has it\(hint)", at: nil).naming(name)
  }

  private mutating func record(_ findings: JudgedFindings) {
    if !read.isEmpty { read.subtract(findings.map(Statement.init)) }
    recorded += findings.keeping { seen.insert(Statement($0)).inserted }
  }

  // MARK: Reading

  mutating func markRead(_ findings: JudgedFindings) { read = Set(findings.errors.map(Statement.init)) }

  func unreadErrors(among findings: JudgedFindings) -> JudgedFindings {
    findings.keeping { $0.isError && !read.contains(Statement($0)) }
  }

  /// Returns to `start`, but keeps each error among `current` that nobody has read. It gives all that `start` lacks.
  mutating func restart(from start: Audit, leaving current: JudgedFindings) -> JudgedFindings {
    // What it started with comes back, and a later request may yet excuse that.
    let initial = Set(start.findings.map(Statement.init))
    let later = current.keeping { !initial.contains(Statement($0)) }
    let (unread, stillRead) = (unreadErrors(among: later), read.intersection(initial))
    self = start
    read = stillRead
    record(unread)
    return later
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
        finding.isError && !finding.dependsOnErrorBehavior
          && (finding.code != .unknownField || level == .operation || contract.objects != nil)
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
    if let project = environment.project {
      let checked = CheckedContract(at: position, in: router, project: project, .withoutScripts)
      record(router.unreachability(of: checked, at: position))
      recordDoubts(about: checked.rendered, of: contract)
      return (checked.findings.blaming(contract), checked.level)
    }
    guard contract.objects == nil else {
      let message = "objects need a schema, since only filled replies take from them; give the stub one"
      return (rules.judge([Finding(.invalidContract, message, at: contract.location)]), .nothing)
    }
    record(router.unreachability(of: nil, at: position))
    do {
      let reply = try contract.dryRun(for: .dryRun(nil) { _, _ in nil }, in: environment, .withoutScripts)
      recordDoubts(about: reply, of: contract)
      return (rules.judge(contract.doubts + (reply?.missingPartials ?? [])), .nothing)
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
      case .finding(let finding): record(finding)
      case .answer(let call, let contract, let reply): check(call, answeredBy: contract, with: reply)
      }
    }
  }

  private mutating func check(_ call: Call, answeredBy contract: Contract, with reply: RenderedReply?) {
    let found = AnswerFindings(of: call, answeredBy: contract, with: reply, in: environment)
    record(found.general)
    if environment.project == nil, let path = environment.settings.configurationPath, contract.selector != nil,
      contract.uncheckedReason == nil
    {
      let message = "\(path) leads to no schema, so no GraphQL request or reply was type-checked; set `schema` there"
      record(Finding(.uncheckedBody, message, at: nil).waivable(by: .rule))
    }
    guard let exchange = found.exchange else { return }
    if exchange.showsWhatIsSelected { provisional[contract] = nil }
    let said = Set(provisional[contract]?.map(Statement.init) ?? [])
    record(exchange.findings.keeping { said.isEmpty || !said.contains(Statement($0)) }.blaming(contract))
  }
}

extension [Contract] {
  /// What is wrong with them in any of their scenarios, as far as can be told with no request.
  package func findings(in environment: Environment) -> JudgedFindings {
    var audit = Audit(in: environment, scenario: nil)
    let router = Router(self)
    for scenario in [nil] + scenarios { audit.choose(scenario, among: [router]) }
    return audit.findings.keeping { $0.code != .unknownScenario }
  }

  package var scenarios: [String] { Set(compactMap(\.conditions.scenario)).sorted() }

  package func absence(ofScenario name: String) -> Finding? {
    scenarios.contains(name) ? nil : Audit.absence(ofScenario: name, among: scenarios)
  }
}
