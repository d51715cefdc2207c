import GraphQLSyntax
import GraphQLTypes

/// Checks a stub's contracts as they become active, and then each request and reply that passed through it.
struct StubAudit {
  /// Nil for a stub with no schema.
  let project: Project?
  let configuration: Configuration
  private var checked: Set<Int> = []
  /// The findings of contracts that no real request has been checked against yet.
  private var provisional: [Int: [Finding]] = [:]
  private var recorded: [Finding] = []
  private var seen: Set<String> = []

  init(project: Project?, configuration: Configuration) {
    self.project = project
    self.configuration = configuration
  }

  var findings: [Finding] { provisional.sorted { $0.key < $1.key }.flatMap(\.value) + recorded }

  /// Checks the active contracts that haven't been checked, and returns the errors that no request could excuse.
  mutating func checkContracts(of router: Router, scenario: String?, from start: Int = 0) -> [Finding] {
    var errors: [Finding] = []
    for position in start..<router.contracts.count {
      let contract = router.contracts[position]
      guard contract.conditions.scenario == nil || contract.conditions.scenario == scenario,
        checked.insert(position).inserted
      else { continue }
      let (findings, level) = check(at: position, in: router)
      // Without the operation, a key that is no field may yet be an alias that the request has.
      let isCertain = { (finding: Finding) in finding.isError && (finding.code != .unknownField || level == .operation)
      }
      errors += findings.filter(isCertain)
      record(findings.filter { !$0.isError && $0.path == nil })
      provisional[position] = findings.filter { !isCertain($0) && ($0.isError || $0.path != nil) }
    }
    return errors
  }

  /// Forgets the contracts from `start` on, which were refused.
  mutating func forget(from start: Int) {
    checked = checked.filter { $0 < start }
    provisional = provisional.filter { $0.key < start }
  }

  private func check(at position: Int, in router: Router) -> ([Finding], CheckLevel) {
    let contract = router.contracts[position]
    if let project {
      let checked = CheckedContract(at: position, in: router, project: project)
      return (configuration.judge(checked.findings).map { blaming(contract, for: $0) }, checked.level)
    }
    do {
      if case .unsupported(let finding) = contract.answer { throw finding }
      _ = try contract.reply.map {
        try ReplyRenderer.render($0, of: contract, configuration: configuration) { _ in nil }
      }
      return ([], .nothing)
    } catch {
      return ([Finding(error)], .nothing)
    }
  }

  mutating func record(_ findings: [Finding]) {
    recorded += findings.filter { seen.insert("\($0.location?.description ?? "") \($0.message)").inserted }
  }

  mutating func check(_ events: [StubEngine.Event], contracts: [Contract]) {
    for event in events {
      switch event {
      case .finding(let finding): record(configuration.judge([finding]))
      case .exchange(let exchange):
        let contract = contracts[exchange.position]
        record(configuration.judge(check(exchange, answeredBy: contract)).map { blaming(contract, for: $0) })
      }
    }
  }

  private mutating func check(_ exchange: StubEngine.Exchange, answeredBy contract: Contract) -> [Finding] {
    guard let project, let call = exchange.call.graphQL else { return [] }
    // A REST request may have a `query` of its own.
    if contract.selector == nil, call.document?.operations.isEmpty != false { return [] }
    var operations = (try? contract.match(call).get()) ?? call.runnable
    var findings = requestFindings(call, operations, in: project).map { finding in
      let place = finding.location.flatMap { $0.source.bytes.isEmpty ? nil : $0.position }.map {
        ", at \($0.line):\($0.column) of its query"
      }
      var blamed = finding
      blamed.message =
        "in the request for \(operations.first?.title ?? contract.name)\(place ?? ""): \(finding.message)"
      blamed.location = contract.location
      blamed.notes.removeAll { $0.location?.path == "request" }
      return blamed
    }
    guard contract.uncheckedReason == nil, let reply = exchange.reply else { return findings }
    if call.document == nil { operations = call.operationName.flatMap(project.catalog.named)?.map(\.operation) ?? [] }
    findings += reply.textFindings
    guard let body = reply.checkableBody else { return findings }
    guard !operations.isEmpty else {
      if contract.reply != nil { return findings }
      return findings
        + project.bodyChecker.check(body, against: .schema).map { $0.code == .unknownField ? $0.with(.warning) : $0 }
    }
    provisional[exchange.position] = nil
    let expectations = operations.map { Expectation.operation($0, variables: call.values(for: $0)) }
    return findings
      + project.bestFit(of: body, among: expectations).findings.map { finding in
        var finding = finding
        finding.notes.removeAll { $0.location?.path == "request" }
        return finding
      }
  }

  private func requestFindings(_ call: GraphQLCall, _ operations: [ResolvedOperation], in project: Project) -> [Finding]
  {
    var findings = call.fault.map { [Finding(.invalidRequest, $0, at: nil)] } ?? []
    guard let text = call.document else { return findings }
    findings += text.validation.get {
      text.document.map(project.validator.validate) ?? [text.syntaxError].compactMap { $0 }
    }
    if operations.isEmpty, let name = call.operationName {
      findings.append(Finding(.invalidRequest, "its document has no operation named \(name)", at: nil))
    }
    guard operations.count == 1 else { return findings }
    return findings
      + project.validator.validate(request: call.variables, in: Source(path: "request", bytes: []), for: operations[0])
  }

  /// A finding in a body file or an operation also says which stub it is about.
  private func blaming(_ contract: Contract, for finding: Finding) -> Finding {
    guard finding.location?.path != contract.location.path else { return finding }
    return finding.noting("in the stub \(Value(contract.name).json)", at: contract.location)
  }
}
