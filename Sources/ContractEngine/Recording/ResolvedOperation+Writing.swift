import ContractBase
import ContractCore
import GraphQLSyntax

extension ResolvedOperation {
  /// The `graphQL` mapping of a contract for this operation: its name, if it has one that is known, or else its text.
  ///
  /// It holds no credential, and no echo of one or of `headers`.
  package func selector(
    variables: [Value.Member] = [], absent: [Name] = [], isKnown: Bool = true, in project: Project? = nil,
    hiding headers: [Header] = []
  ) -> Value {
    let name = isKnown ? name : nil
    let headers = Redactor(headers).ignoringShortValues
    let secrets = RequestSecrets(of: [self], variables: variables, schema: project?.schema)
    // An input object that needs its credential can't be pinned without it.
    let pinned = secrets.variablesToPin(besides: headers).filter { pin in
      guard let project, variables[pin.key]?.isEquivalent(to: pin.value) != true else { return true }
      let exchange = Exchange(
        .executions([Execution(self, from: .selector, values: [pin])]),
        variables: .pinned([pin], in: definition.location.source, mustBeDeclared: false), reply: nil)
      return !project.check(exchange).request.hasErrors
    }
    let echoes = Redactor(credentials: secrets.values) + headers
    // A selector's variables need no declaration, and with no schema their types would be guesses.
    let text = name == nil ? textWithoutCredentials(in: project, orEchoesOf: echoes, declaring: project != nil) : nil
    return Value(object: [
      "operations": name.map { Value($0.description) },
      "query": text.map { Value($0.text) },
      "variables": pinned.isEmpty ? nil : Value(.object(pinned)),
      "absent": absent.isEmpty ? nil : Value(absent.map { Value($0.description) }),
    ])
  }

  /// What a file for it is named after.
  package var fileStem: String { title.utf8.prefix(120).map { $0.continuesName ? $0 : UInt8(ascii: "-") }.text }
}
