import ContractBase
import GraphQLSyntax
import GraphQLTypes

/// The variables that the app's Swift writes beside a document.
package struct WrittenRequest: Sendable {
  let definition: OperationDefinition
  /// An object, in which a hole is a variable.
  let variables: ValueDocument
  /// The variables that other code may add on the way to the server.
  package var addedLater: Set<Name> = []
  /// The code that writes it, which may have other documents and variables too.
  let site: Location
  let way: Way?

  package init(_ definition: OperationDefinition, variables: ValueDocument, at site: Location, way: Way?) {
    self.site = site
    self.definition = definition
    self.variables = variables
    self.way = way
  }

  /// The required variables that aren't among them.
  package var absent: [VariableDefinition] {
    let given = variables.root.members ?? []
    return given.contains(where: \.key.isHole)
      ? [] : definition.variables.filter { $0.isRequired && given[$0.name] == nil && !$0.name.isHole }
  }

  func findings(by validator: OperationValidator) -> [Finding] {
    let operation = ResolvedOperation(definition) { _ in nil }
    let given = (variables.root.members ?? []).filter { !$0.key.isHole }
    let declared = definition.variables.map(\.name)
    let unknown = given.filter { !declared.contains($0.key) && !declared.contains(where: \.isHole) }.map { member in
      let hint = Suggestions.hintOrChoices(for: member.key, among: declared)
      return Finding(
        .unknownVariable, "\(operation.title) has no variable $\(member.key), so a server ignores this\(hint)",
        at: variables.source[member.keySpan]
      ).naming("$\(member.key)").with(.warning)
    }
    let missing = absent.filter { !addedLater.contains($0.name) }.map { variable in
      Finding(
        .invalidVariable, "$\(variable.name) is \(variable.type), but these variables give it no value",
        at: variables.source[variables.root.span]
      ).naming("$\(variable.name)").noting("$\(variable.name) is declared here", at: variable.location)
        .noting("if other code adds it, put `// contracts: unchecked REASON` above these variables", at: nil)
    }
    let known = given.map { member in
      let type = definition.variables.first { $0.name == member.key }?.type.name
      return Value.Member(
        member.key, member.value.asFarAsKnown(as: type, in: validator.schema), keySpan: member.keySpan)
    }
    return missing + unknown
      + validator.validate(values: known, in: variables.source, against: operation.variableSignatures, of: operation)
  }
}

extension Value {
  /// With a variable, which fits any type, for each string or object that a hole has a part in, and for each file.
  fileprivate func asFarAsKnown(as type: Name?, in schema: Schema) -> Value {
    let unknown = Value(.variable(Name(Hole.name)), span)
    switch kind {
    // An upload's form has a null in the place of each file.
    case .null where type == .upload: return unknown
    case .string(let text) where Hole.appears(in: Array(text.utf8)):
      // No string is a number or a Boolean, whatever is put into it.
      return [.int, .float, .boolean].contains(type) ? Value(.string("…"), span) : unknown
    case .list(let items): return Value(.list(items.map { $0.asFarAsKnown(as: type, in: schema) }), span)
    case .object(let members) where members.contains(where: \.key.isHole): return unknown
    case .object(let members):
      let input = type.flatMap { schema[$0] }
      return Value(
        .object(
          members.map {
            Member($0.key, $0.value.asFarAsKnown(as: input?[$0.key]?.type.name, in: schema), keySpan: $0.keySpan)
          }), span)
    default: return self
    }
  }
}
