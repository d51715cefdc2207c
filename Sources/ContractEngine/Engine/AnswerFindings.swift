import ContractBase
import ContractCore
import ContractReplies

/// All that is wrong with one call and the reply that a contract gave it.
struct AnswerFindings {
  /// What holds with or without a schema.
  private(set) var general: JudgedFindings
  private(set) var exchange: SentExchange?

  init(of call: Call, answeredBy contract: Contract, with reply: RenderedReply?, in environment: Environment) {
    let rules = environment.settings.rules
    general = rules.judge(contract.uncheckedReason == nil ? reply?.doubts ?? [] : [])
    defer { general = general.hidingSecrets(of: call, reply: reply) }
    guard let graphQL = call.graphQL else { return }
    // A REST request may have a `query` of its own. An endpoint for plain HTTP may also answer a malformed request.
    let isGraphQL = contract.selector != nil || graphQL.document?.operations.isEmpty == false
    let isJudged =
      contract.selector != nil
      || (contract.uncheckedReason == nil
        && (isGraphQL || graphQL.operationName != nil || call.request.isAimedAtGraphQL))
    if isJudged, let refusal = Refusal.ofForm(of: graphQL, in: call.request, environment: environment) {
      let faults = rules.judge(refusal.findings.map { $0.placed(at: contract.location) })
      general += faults
      guard refusal.isWaivable, !faults.hasErrors else { return }
    }
    guard isGraphQL else { return }
    if let operation = graphQL.runnable.first {
      general += rules.judge(contract.vacuousAbsences(for: operation, catalog: environment.catalog))
    }
    exchange = environment.project.map { SentExchange(graphQL, answeredBy: contract, with: reply, in: $0) }
    exchange?.hideSecrets(of: call, reply: reply)
  }
}

extension JudgedFindings {
  /// A finding in a body file or an operation also says which stub it is about.
  func blaming(_ contract: Contract) -> JudgedFindings {
    reworded { finding in
      guard finding.location?.path != contract.location.path else { return }
      finding = finding.noting("in the stub \(Value(contract.name).json)", at: contract.location)
    }
  }
}

extension JudgedFindings {
  /// The findings of a call, with none of its credentials or its reply's.
  func hidingSecrets(of call: Call, reply: RenderedReply?) -> JudgedFindings {
    // A stub's own reply is in the user's files, and messages quote no credential of it.
    let isLive = reply != nil && reply?.origin == nil
    guard contains(where: { isLive || $0.mayQuote }) else { return self }
    let secrets = ExchangeSecrets(of: call, reply: isLive ? reply?.document : nil)
    return reworded { $0 = secrets.hiding(in: $0) }
  }
}
