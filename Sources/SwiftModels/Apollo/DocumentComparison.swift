import ContractBase
import GraphQLSyntax
import GraphQLTypes

/// Compares a generated document with the one that it was made from, but for what the generator adds and takes out.
enum DocumentComparison {
  /// One field, fragment or heading of a definition, with the keys that lead to it.
  private struct Line: Hashable {
    let path: [String]
    let text: String
  }

  /// One finding for the operation, and one for each fragment that differs.
  static func findings(of generated: ResolvedOperation, against source: ResolvedOperation) -> [Finding] {
    func heading(_ operation: OperationDefinition) -> String {
      let variables = operation.variables.map {
        "$\($0.name): \($0.type)" + ($0.defaultValue.map { " = " + text(of: $0) } ?? "")
      }
      return "\(operation.kind.rawValue) \(source.title)"
        + (variables.isEmpty ? "" : "(\(variables.joined(separator: ", ")))")
        + text(of: operation.directives)
    }
    let (own, original) = (generated.definition, source.definition)
    var findings = [
      difference(
        of: lines(heading(own), own.selectionSet), at: own.location,
        from: lines(heading(original), original.selectionSet),
        at: original.location, named: source.title)
    ]
    for fragment in generated.fragments.definitions {
      guard let written = source.fragments[fragment.name], written !== fragment else { continue }
      func lines(of fragment: FragmentDefinition) -> [Line] {
        Self.lines("fragment \(fragment.name) on \(fragment.typeCondition.name)", fragment.selectionSet)
      }
      findings.append(
        difference(
          of: lines(of: fragment), at: fragment.location, from: lines(of: written), at: written.location,
          named: "\(fragment.name)"))
    }
    return findings.compactMap { $0 }
  }

  private static func difference(
    of own: [Line], at location: Location, from original: [Line], at origin: Location, named name: String
  )
    -> Finding?
  {
    let (had, wanted) = (Set(own), Set(original))
    guard let line = original.first(where: { !had.contains($0) }) ?? own.first(where: { !wanted.contains($0) }) else {
      return nil
    }
    let place = line.path.isEmpty ? "" : " in " + line.path.joined(separator: ".")
    let message =
      "the generated \(name) differs from \(origin.path): it \(had.contains(line) ? "still has" : "lacks") "
      + "`\(line.text.shortened(to: 120))`\(place)"
    var finding = Finding.stale(message, at: location.resolved).naming(name).noting(
      "\(name) is written here", at: origin)
    finding.tie(
      toUnchecked: Array(had.symmetricDifference(wanted).map { $0.path.joined() + $0.text }.sorted().joined().utf8))
    return finding
  }

  private static func lines(_ heading: String, _ set: SelectionSet) -> [Line] {
    [Line(path: [], text: heading)] + lines(of: set, at: [])
  }

  private static func lines(of set: SelectionSet?, at path: [String]) -> [Line] {
    (set?.selections ?? []).flatMap { selection -> [Line] in
      let directives = text(of: selection.directives)
      switch selection {
      case .field(let field):
        guard field.key != .typename else { return [] }
        let head = (field.key == field.name ? "" : "\(field.key): ") + "\(field.name)\(text(of: field.arguments))"
        return [Line(path: path, text: head + directives)] + lines(of: field.selectionSet, at: path + ["\(field.key)"])
      case .spread(let spread):
        return [Line(path: path, text: "...\(spread.name)\(directives)")]
      case .inline(let inline):
        let head = "..." + (inline.typeCondition.map { " on \($0.name)" } ?? "") + directives
        return [Line(path: path, text: head)] + lines(of: inline.selectionSet, at: path + ["(\(head))"])
      }
    }
  }

  private static func text(of directives: [Directive]) -> String {
    directives.filter { !Conventions.clientDirectives.contains($0.name) }.map {
      " @\($0.name)\(text(of: $0.arguments))"
    }.joined()
  }

  private static func text(of arguments: [Value.Member]) -> String {
    arguments.isEmpty ? "" : "(\(arguments.map { "\($0.key): \(text(of: $0.value))" }.joined(separator: ", ")))"
  }

  /// The generator puts a document on one line, which changes the white space in a block string.
  private static func text(of value: Value) -> String {
    value.string.map { Value($0.split(whereSeparator: \.isWhitespace).joined(separator: " ")).json } ?? value.literal
  }
}
