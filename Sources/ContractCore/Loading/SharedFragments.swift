import ContractFiles
import GraphQLSyntax

/// Decides which definition a spread means: its own file's, else an imported one, else the nearest in the tree.
struct SharedFragments: Sendable {
  private var byName: [Name: [FragmentDefinition]] = [:]
  private var bySource: [ObjectIdentifier: FragmentSet] = [:]
  private var imports: [String: Set<String>] = [:]

  init(_ files: [OperationFile]) {
    var files = files
    var next = 0
    var known = Set(files.map(\.path))
    var identities: Set<Files.Identity>?
    while next < files.count {
      let file = files[next]
      next += 1
      for fragment in file.document?.fragments ?? [] { byName[fragment.name, default: []].append(fragment) }
      if let document = file.document { bySource[ObjectIdentifier(document.source)] = FragmentSet(document.fragments) }
      if !file.imports.isEmpty { imports[file.path] = Set(file.imports) }
      for path in file.imports where known.insert(path).inserted {
        identities = identities ?? Set(files.compactMap { Files.status($0.path)?.identity })
        guard let identity = Files.status(path)?.identity, identities?.insert(identity).inserted == true else {
          continue
        }
        files.append(OperationFile(path: path))
      }
    }
  }

  var names: [Name] { Array(byName.keys) }

  /// The equally good definitions for a spread.
  func candidates(for spread: FragmentSpread) -> [FragmentDefinition] {
    guard let all = byName[spread.name], all.count > 1 else { return byName[spread.name] ?? [] }
    let source = spread.location.source
    if let own = bySource[ObjectIdentifier(source)]?[spread.name] { return [own] }
    let folders = source.path.split(separator: "/")
    let nearness = all.map { fragment in
      let path = fragment.location.source.path
      return imports[source.path]?.contains(path) == true
        ? Int.max : zip(folders, path.split(separator: "/")).prefix { $0 == $1 }.count
    }
    let best = nearness.max()
    return zip(all, nearness).filter { $1 == best }.map(\.0)
  }

  func resolve(_ definition: OperationDefinition, faults: inout [Finding]) -> ResolvedOperation {
    let operation = ResolvedOperation(definition) { candidates(for: $0).first }
    guard operation.fragments.names.contains(where: { byName[$0]?.count != 1 }) else { return operation }
    for spread in definition.spreads + operation.fragments.definitions.flatMap(\.spreads) {
      guard let chosen = operation.fragments[spread.name],
        let rival = candidates(for: spread).first(where: { $0 !== chosen && Self.text(of: $0) != Self.text(of: chosen) }
        )
      else { continue }
      let finding = Finding(
        .duplicateFragmentName, "two different fragments are named \(spread.name); rename one", at: spread.location
      ).naming(spread.name)
      faults.append(finding.noting("one is here", at: chosen.location).noting("the other is here", at: rival.location))
    }
    return operation
  }

  private static func text(of fragment: FragmentDefinition) -> String {
    var document = Document(source: fragment.location.source)
    document.fragments = [fragment]
    return Printer.print(document)
  }
}
