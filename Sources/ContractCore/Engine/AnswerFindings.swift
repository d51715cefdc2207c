import GraphQLSyntax

/// All that is wrong with one call and the reply that a contract gave it.
struct AnswerFindings {
  /// What holds with or without a schema.
  private(set) var general: JudgedFindings
  private(set) var exchange: SentExchange?

  init(of call: Call, answeredBy contract: Contract, with reply: RenderedReply?, in setting: Setting) {
    let rules = setting.configuration.rules
    general = rules.judge(contract.uncheckedReason == nil ? reply?.doubts ?? [] : [])
    defer { general = general.hidingSecrets(of: call, reply: reply) }
    // A REST request may have a `query` of its own.
    guard let graphQL = call.graphQL, contract.selector != nil || graphQL.document?.operations.isEmpty == false else {
      return
    }
    if let operation = graphQL.runnable.first {
      if operation.definition.kind == .mutation, call.request.method == "GET" {
        let message =
          "the mutation \(operation.title) was sent with GET, which a server refuses with 405; send it with POST"
        general += rules.judge([Finding(.invalidRequest, message, at: contract.location).waivable(by: .rule)])
      }
      general += rules.judge(Self.vacuousAbsences(in: contract, for: operation, catalog: setting.catalog))
    }
    exchange = setting.project.map { SentExchange(graphQL, answeredBy: contract, with: reply, in: $0) }
    exchange?.hideSecrets(of: call, reply: reply)
  }

  /// A query builder declares only the variables that it sends, so a name that is like none of them may still be right.
  static func vacuousAbsences(
    in contract: Contract, for operation: ResolvedOperation, catalog: OperationCatalog
  ) -> [Finding] {
    guard case let absent = contract.conditions.filter?.absentVariables ?? contract.conditions.absent, !absent.isEmpty
    else { return [] }
    let declared = operation.definition.variables.map(\.name)
    let isApps = operation.definition.name.map { !catalog.named($0).isEmpty } ?? false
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
  func blaming(_ contract: Contract) -> JudgedFindings {
    reworded { finding in
      guard finding.location?.path != contract.location.path else { return }
      finding = finding.noting("in the stub \(Value(contract.name).json)", at: contract.location)
    }
  }
}
