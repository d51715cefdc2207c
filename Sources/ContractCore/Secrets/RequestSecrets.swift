import ContractBase
import GraphQLSyntax
import GraphQLTypes

/// The credentials among the variables and the literals of one GraphQL request.
package struct RequestSecrets {
  /// Given a string or a number, and whether it is a credential. Nil leaves out the member that holds it.
  private typealias Change = (Value, _ isCredential: Bool) -> Value?

  private let operations: [ResolvedOperation]
  private let uses: CredentialUses
  private let schema: Schema?
  private let variables: [Value.Member]
  package private(set) var values: [Value] = []

  package init(of operations: [ResolvedOperation], variables: [Value.Member], schema: Schema?) {
    self.init(of: operations, uses: nil, variables: variables, schema: schema)
  }

  private init(of operations: [ResolvedOperation], uses: CredentialUses?, variables: [Value.Member], schema: Schema?) {
    self.operations = operations
    self.uses = uses ?? CredentialUses(in: operations)
    self.schema = schema
    self.variables = variables
    var found = self.uses.literals.filter(\.isCredential).map(\.value)
    _ = changed(
      variables.filter {
        self.uses.isCredential(variable: $0.key) || self.uses.holders.contains($0.key) || $0.value.holdsCredential
      }
    ) {
      if $1 { found.append($0) }
      return $0
    }
    values = found
  }

  /// A persisted query with no text is taken for the app's operation of its name.
  package init(of call: GraphQLCall) {
    self.init(
      of: call.document?.operations ?? call.operationName.flatMap { call.project?.catalog.named($0) }?.map(\.operation)
        ?? [],
      uses: call.document?.credentialUses, variables: call.variables, schema: call.project?.schema)
  }

  /// The variables as they may be shown.
  var shownVariables: [Value.Member] { values.isEmpty ? variables : shown(variables) }

  var withheldVariables: [Value.Member] { changed(variables) { value, _ in value.withheld } }

  /// Values for the same variables, such as those that a stub wants, as they may be shown.
  func shown(_ variables: [Value.Member]) -> [Value.Member] {
    let redactor = Redactor(credentials: values)
    return changed(variables) { $1 || redactor.isEchoed(in: $0) ? $0.withheld : $0 }
  }

  /// The variables less each credential, and less whatever echoes one or a header.
  package func variablesToPin(besides headers: Redactor) -> [Value.Member] {
    let redactor = Redactor(credentials: values) + headers
    return changed(variables) { $1 || redactor.isEchoed(in: $0) ? nil : $0 }
  }

  private func changed(_ variables: [Value.Member], by change: Change) -> [Value.Member] {
    variables.compactMap { variable in
      let type = operations.lazy.compactMap { $0.definition.variables.first { $0.name == variable.key } }.first?.type
      let isCredential = uses.isCredential(variable: variable.key) && !variable.value.isAmount(named: variable.key)
      return changed(
        variable.value, of: type, isCredential: isCredential, inCredential: uses.holders.contains(variable.key),
        by: change
      )
      .map { Value.Member(variable.key, $0) }
    }
  }

  private func changed(
    _ value: Value, of type: TypeReference?, isCredential: Bool, inCredential: Bool, by change: Change
  ) -> Value? {
    let named = type.flatMap { schema?[$0.name] }
    switch value.kind {
    case .string, .number:
      return named?.kind == .enumeration ? value : change(value, isCredential || value.maskingInnerCredentials != nil)
    case .list(let items):
      let kept = items.compactMap {
        changed($0, of: type, isCredential: isCredential, inCredential: inCredential, by: change)
      }
      return kept.count == items.count ? Value(kept) : nil
    case .object(let members):
      let kept = members.compactMap { member in
        let isNamed = member.key.isCredential(inCredential: inCredential) && !member.value.isAmount(named: member.key)
        return changed(
          member.value, of: named?[member.key]?.type, isCredential: isCredential || isNamed, inCredential: inCredential,
          by: change
        )
        .map { Value.Member(member.key, $0) }
      }
      return kept.isEmpty && !members.isEmpty ? nil : Value(.object(kept))
    default:
      return value
    }
  }
}

extension Value {
  fileprivate var holdsCredential: Bool {
    members?.contains { $0.key.isCredential || $0.value.holdsCredential } ?? items?.contains(where: \.holdsCredential)
      ?? (maskingInnerCredentials != nil)
  }
}

extension GraphQLCall {
  /// Its variables as a log or a page may show them.
  package var shownVariables: [Value.Member] {
    guard !variables.isEmpty else { return [] }
    // A text that doesn't parse can't say where each variable goes.
    if case .failure = document?.parsed { return RequestSecrets(of: self).withheldVariables }
    return RequestSecrets(of: self).shownVariables
  }
}

extension ReceivedCall {
  /// The path of its URL, less what a stub's pattern calls a credential, as `/reset/:token` does.
  package var shownPath: String {
    let url = call.request.url
    let hidden = pathParameters.filter { Credential.isNamed($0.key.utf8) }.values
    return hidden.isEmpty
      ? url.path
      : url.segments.map { "/" + (hidden.contains($0) ? Credential.mark : RequestURL.escaped($0)) }.joined()
  }

  /// Whether it sends a credential in its variables or its text, or asks for one.
  package var involvesCredential: Bool {
    guard let graphQL = call.graphQL else { return false }
    return graphQL.document?.credentialUses.selectsCredential == true || !RequestSecrets(of: graphQL).values.isEmpty
  }
}
