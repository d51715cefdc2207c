import GraphQLSyntax

extension ResolvedOperation {
  /// The `graphQL` mapping of a contract for this operation: its name, if it has one that is known, or else its text.
  package func selector(variables: [Value.Member] = [], absent: [Name] = [], isKnown: Bool = true) -> Value {
    let name = isKnown ? name : nil
    return Value(object: [
      "operations": name.map { Value($0.description) },
      "query": name == nil ? Value(RequestDocument([self]).text.text) : nil,
      "variables": variables.isEmpty ? nil : Value(.object(variables)),
      "absent": absent.isEmpty ? nil : Value(absent.map { Value($0.description) }),
    ])
  }

  /// What a file for it is named after.
  package var fileStem: String { title.utf8.prefix(120).map { $0.continuesName ? $0 : UInt8(ascii: "-") }.text }
}
