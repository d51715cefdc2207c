import ContractBase
import ContractCore
import ContractReplies

/// A request that a client really sent and the reply that it got, checked, with findings that point at the stub.
struct SentExchange {
  private(set) var findings: JudgedFindings
  /// Whether the body was checked against the request's own operation, which settles any doubt about its keys.
  let showsWhatIsSelected: Bool

  init(_ call: GraphQLCall, answeredBy contract: Contract, with sent: RenderedReply?, in project: Project) {
    let reply = contract.uncheckedReason == nil ? sent : nil
    let candidates = Self.executions(of: call, answeredBy: contract, in: project)
    let best = reply?.checkableBody.map { project.bestFit(of: $0, among: candidates) } ?? 0
    var exchange = Exchange(candidates.isEmpty ? .anyOperation(.schema) : .executions([candidates[best]]), reply: reply)
    exchange.document = call.document
    if candidates.count == 1 { exchange.variables = .sent(call) }
    exchange.onError = call.onError ?? .propagate
    let checked = project.check(exchange)
    showsWhatIsSelected = !candidates.isEmpty && checked.level != .nothing

    let blamed = checked.request.reworded { $0 = $0.inRequest(titled: call.title, at: contract.location) }
    // No server runs such a request, so there is no reply for the stub's to be like.
    if blamed.hasErrors, contract.selector != nil {
      findings = blamed.keeping(where: \.isError)
      return
    }
    var body = candidates.isEmpty ? Self.doubtingStrayKeys(checked.reply, rules: project.rules) : checked.reply
    if call.document == nil, candidates.isEmpty,
      reply?.checkableBodies.contains(where: { $0.root[.data]?.members != nil }) == true
    {
      let message =
        "\(call.operationName?.description ?? contract.name) came as a persisted query whose text was never seen, so a missing key can't be "
        + "noticed; name the app's operations under `operations` in the configuration"
      body += project.rules.judge([Finding(.uncheckedBody, message, at: contract.location).waivable(by: .rule)])
    }
    findings = (blamed + body).reworded { finding in
      // Nobody can open the request's text.
      finding.notes.removeAll { $0.location != nil && $0.location?.source === call.document?.source }
    }
  }

  mutating func hideSecrets(of call: Call, reply: RenderedReply?) {
    findings = findings.hidingSecrets(of: call, reply: reply)
  }

  /// The operations that the call may run. Those of a persisted query are the app's, which have cases of their own.
  private static func executions(of call: GraphQLCall, answeredBy contract: Contract, in project: Project)
    -> [Execution]
  {
    let operations =
      call.document == nil
      ? call.operationName.map(project.catalog.named)?.map(\.operation) ?? []
      : contract.operations(matching: call) ?? call.runnable
    return operations.map { Execution($0, from: .request, values: call.values(for: $0)) }
  }

  /// With no operation to tell by, a key that is no field may be an alias. That none is known is an error of its own.
  private static func doubtingStrayKeys(_ findings: JudgedFindings, rules: Rules) -> JudgedFindings {
    rules.judge(findings.map { $0.code == .unknownField ? $0.with(.warning) : $0 })
  }
}
