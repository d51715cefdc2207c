import ContractBase

/// Writes syntax trees as GraphQL text, which parses back to the same trees.
package struct Printer {
  /// Whether to leave out what only the client understands: `@client` fields and these directives.
  private let clientDirectives: Set<Name>
  /// Whether each field's selection set gets `__typename`.
  private let addsTypenames: Bool
  /// The variables whose definitions are left out.
  private let omittedVariables: Set<Name>
  /// What becomes of descriptions and of the reasons for deprecations.
  private let prose: (String) -> String
  private var output = ""

  package static func print(
    _ document: Document, omitting clientDirectives: Set<Name> = [], addingTypenames: Bool = false,
    omittingVariables: Set<Name> = [], prose: @escaping (String) -> String = { $0 }
  ) -> String {
    var printer = Printer(
      clientDirectives: clientDirectives, addsTypenames: addingTypenames, omittedVariables: omittingVariables,
      prose: prose)
    for definition in document.schemas { printer.define(definition.description) { $0.write(definition) } }
    for definition in document.directives { printer.define(definition.description) { $0.write(definition) } }
    for definition in document.types { printer.define(definition.description) { $0.write(definition) } }
    for definition in document.operations { printer.define(definition.description) { $0.write(definition) } }
    for definition in document.fragments { printer.define(definition.description) { $0.write(definition) } }
    return printer.output
  }

  /// The document on one line.
  package static func line(_ document: Document, addingTypenames: Bool = false) -> String {
    print(document, addingTypenames: addingTypenames).utf8.split(separator: 0x0A).map(\.text.trimmed)
      .joined(separator: " ")
  }

  private mutating func define(_ description: Description?, _ body: (inout Printer) -> Void) {
    if !output.isEmpty { output += "\n" }
    write(description, indent: "")
    body(&self)
    output += "\n"
  }

  private mutating func write(_ description: Description?, indent: String) {
    guard let text = (description?.text).map(prose) else { return }
    let lines = text.utf8.split(separator: 0x0A, omittingEmptySubsequences: false).map(\.text)
    let block = "\"\"\"\n" + lines.map { $0.isEmpty ? "\n" : "\(indent)\($0)\n" }.joined() + indent + "\"\"\""
    // A block string reads better, but can't hold every text.
    let isFaithful =
      lines.allSatisfy { $0.printable == $0 }
      && (try? Parser.parseConstant(Source(path: "", text: block)))?.isEquivalent(to: Value(text)) == true
    output += indent + (isFaithful ? block : Value(text).json) + "\n"
  }

  private func text(_ arguments: [Value.Member]) -> String {
    arguments.isEmpty ? "" : "(\(arguments.map { "\($0.key): \($0.value.literal)" }.joined(separator: ", ")))"
  }

  private func text(_ directives: [Directive]) -> String {
    directives.filter { !clientDirectives.contains($0.name) }.map { directive in
      let arguments = directive.arguments.map { argument in
        guard directive.name == .deprecated, let reason = argument.value.string else { return argument }
        return Value.Member(argument.key, Value(prose(reason)))
      }
      return " @\(directive.name)\(text(arguments))"
    }.joined()
  }

  // MARK: Type systems

  private mutating func write(_ schema: SchemaDefinition) {
    output += (schema.isExtension ? "extend schema" : "schema") + text(schema.directives)
    guard !schema.roots.isEmpty else { return }
    output += " {\n" + schema.roots.map { "  \($0.kind.rawValue): \($0.type.name)\n" }.joined() + "}"
  }

  private mutating func write(_ directive: DirectiveDefinition) {
    output += "\(directive.isExtension ? "extend " : "")directive @\(directive.name)"
    write(arguments: directive.arguments, indent: "")
    output += text(directive.directives)
    guard !directive.isExtension else { return }
    output += (directive.isRepeatable ? " repeatable on " : " on ")
    output += directive.locations.map(\.rawValue).joined(separator: " | ")
  }

  private mutating func write(_ type: TypeDefinition) {
    output += "\(type.isExtension ? "extend " : "")\(type.kind.keyword) \(type.name)"
    if !type.interfaces.isEmpty {
      output += " implements " + type.interfaces.map(\.name.description).joined(separator: " & ")
    }
    output += text(type.directives)
    if !type.unionMembers.isEmpty {
      output += " = " + type.unionMembers.map(\.name.description).joined(separator: " | ")
    }
    let members = type.kind == .enumeration ? type.members.filter(\.isSpellable) : type.members
    guard !members.isEmpty else { return }
    output += " {\n"
    for member in members { write(line: member, indent: "  ", isTyped: type.kind != .enumeration) }
    output += "}"
  }

  private mutating func write(line member: MemberDefinition, indent: String, isTyped: Bool = true) {
    write(member.description, indent: indent)
    output += indent + member.name.description
    write(arguments: member.arguments, indent: indent)
    output += (isTyped ? signature(member) : text(member.directives)) + "\n"
  }

  private func signature(_ member: MemberDefinition) -> String {
    ": \(member.type)" + (member.defaultValue.map { " = \($0.literal)" } ?? "") + text(member.directives)
  }

  private mutating func write(arguments: [MemberDefinition], indent: String) {
    if arguments.contains(where: { $0.description != nil }) {
      output += "(\n"
      for argument in arguments { write(line: argument, indent: indent + "  ") }
      output += indent + ")"
    } else if !arguments.isEmpty {
      output += "(\(arguments.map { $0.name.description + signature($0) }.joined(separator: ", ")))"
    }
  }

  // MARK: Operations

  private func text(_ variables: [VariableDefinition]) -> String {
    let texts = variables.map { variable in
      let description = variable.description.map { Value($0.text).json + " " } ?? ""
      let defaultValue = variable.defaultValue.map { " = \($0.literal)" } ?? ""
      return "\(description)$\(variable.name): \(variable.type)\(defaultValue)\(text(variable.directives))"
    }
    return texts.isEmpty ? "" : "(\(texts.joined(separator: ", ")))"
  }

  private mutating func write(_ operation: OperationDefinition) {
    output += operation.kind.rawValue + (operation.name.map { " \($0)" } ?? "")
    output += text(operation.variables.filter { !omittedVariables.contains($0.name) }) + text(operation.directives)
    write(operation.selectionSet, indent: "")
  }

  private mutating func write(_ fragment: FragmentDefinition) {
    output +=
      "fragment \(fragment.name)\(text(fragment.variables)) on \(fragment.typeCondition.name)"
      + text(fragment.directives)
    write(fragment.selectionSet, indent: "")
  }

  private mutating func write(_ set: SelectionSet, indent: String, isOfField: Bool = false) {
    output += " {\n"
    let inner = indent + "  "
    let sent = set.selections.filter { $0.directives[.client] == nil || !clientDirectives.contains(.client) }
    if sent.isEmpty || (isOfField && addsTypenames) { output += inner + "__typename\n" }
    for selection in sent { write(line: selection, indent: inner) }
    output += indent + "}"
  }

  private mutating func write(line selection: Selection, indent: String) {
    output += indent
    switch selection {
    case .field(let field):
      if field.key != field.name { output += "\(field.key): " }
      output += field.name.description + text(field.arguments) + text(field.directives)
      if let children = field.selectionSet { write(children, indent: indent, isOfField: true) }
    case .spread(let spread):
      output += "...\(spread.name)" + text(spread.arguments) + text(spread.directives)
    case .inline(let inline):
      output += "..." + (inline.typeCondition.map { " on \($0.name)" } ?? "") + text(inline.directives)
      write(inline.selectionSet, indent: indent)
    }
    output += "\n"
  }
}
