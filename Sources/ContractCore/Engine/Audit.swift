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
  private var checked: Set<Int> = []
  /// The findings of bodies that no real request has been checked against yet, by position.
  private var provisional: [Int: JudgedFindings] = [:]
  private var recorded = JudgedFindings()
  private var seen: Set<Statement> = []

  init(in setting: Setting) { self.setting = setting }

  private var rules: Rules { setting.configuration.rules }

  var findings: JudgedFindings {
    var all = JudgedFindings()
    for position in provisional.keys.sorted() { all += provisional[position] ?? JudgedFindings() }
    return all + recorded
  }

  mutating func record(_ findings: JudgedFindings) {
    recorded += findings.keeping { seen.insert(Statement($0)).inserted }
  }

  // MARK: Contracts

  /// Checks the active contracts that haven't been checked, and returns the errors that no request could excuse.
  mutating func checkContracts(of router: Router, scenario: String?, from start: Int = 0) -> JudgedFindings {
    var errors = JudgedFindings()
    for position in start..<router.contracts.count {
      guard router.contracts[position].isActive(in: scenario), checked.insert(position).inserted else { continue }
      let (findings, level) = check(at: position, in: router)
      // Without the operation, a key that is no field may yet be an alias that the request has.
      func isCertain(_ finding: Finding) -> Bool {
        finding.isError && (finding.code != .unknownField || level == .operation)
      }
      errors += findings.keeping(where: isCertain)
      record(findings.keeping { !isCertain($0) && $0.topic != .body })
      provisional[position] = findings.keeping { !isCertain($0) && $0.topic == .body }
    }
    return errors
  }

  /// Forgets the contracts from `start` on, which were refused.
  mutating func forget(from start: Int) {
    checked = checked.filter { $0 < start }
    provisional = provisional.filter { $0.key < start }
  }

  private func check(at position: Int, in router: Router) -> (findings: JudgedFindings, level: CheckLevel) {
    let contract = router.contracts[position]
    if let project = setting.project {
      let checked = CheckedContract(at: position, in: router, project: project)
      return (checked.findings.blaming(contract), checked.level)
    }
    do {
      let reply = try contract.rehearse(on: .rehearsal(nil) { _, _ in nil }, in: setting)
      return (rules.judge([reply?.unsupported].compactMap { $0 }), .nothing)
    } catch {
      return (rules.judge([Finding(error)]), .nothing)
    }
  }

  // MARK: Exchanges

  mutating func check(_ events: [Engine.Event], contracts: [Contract]) {
    for event in events {
      switch event {
      case .fault(let finding):
        record(rules.judge([finding]))
      case .answer(let call, let position, let reply):
        let contract = contracts[position]
        // A REST request may have a `query` of its own.
        guard let project = setting.project, let graphQL = call.graphQL,
          contract.selector != nil || graphQL.document?.operations.isEmpty == false
        else { continue }
        let exchange = SentExchange(graphQL, answeredBy: contract, with: reply, in: project)
        if exchange.showsWhatIsSelected { provisional[position] = nil }
        let said = Set(provisional[position]?.map(Statement.init) ?? [])
        record(exchange.findings.keeping { said.isEmpty || !said.contains(Statement($0)) }.blaming(contract))
      }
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
