import ContractBase
import ContractFiles
import GraphQLSyntax

/// Decides which definition a spread means: its own file's, else an imported one, else the nearest in the tree of
/// those in the same kind of file. Only tests use the fragments of tests.
package struct SharedFragments: Sendable {
  private var byName: [Name: [FragmentDefinition]] = [:]
  private var bySource: [ObjectIdentifier: FragmentSet] = [:]
  private var kinds: [ObjectIdentifier: SourceKind] = [:]
  private var imports: [String: Set<String>] = [:]
  /// The texts that are sent just as they are, and so have no fragment but their own.
  private var selfContained: Set<ObjectIdentifier> = []
  private var sealed: Set<Location> = []
  private var crowds: [Name: Crowd] = [:]

  /// The many definitions of one name.
  private struct Crowd {
    var beneath: [[Substring]: [FragmentDefinition]] = [:]
    var kinds: Set<SourceKind?> = []
  }

  /// `files` are the project's, and those that they import.
  package init(_ files: [OperationFile]) {
    var written: Set<Location> = []
    for file in files {
      for text in file.texts {
        let source = ObjectIdentifier(text.document.source)
        bySource[source] = FragmentSet(text.document.fragments)
        kinds[source] = text.swift
        guard text.persistedID == nil else {
          selfContained.insert(source)
          continue
        }
        sealed.formUnion(
          text.document.fragments.filter { text.sealedFragments.contains($0.name) }.map(\.location.resolved))
        // A constant's fragment is in each document that holds it.
        for fragment in text.document.fragments
        where text.swift == nil || text.isTest || written.insert(fragment.location.resolved).inserted {
          byName[fragment.name, default: []].append(fragment)
        }
      }
      if !file.imports.isEmpty { imports[file.path] = Set(file.imports) }
    }
    for (name, definitions) in byName where definitions.count > 2 {
      var crowd = Crowd(kinds: Set(definitions.map(kind)))
      for definition in definitions {
        for folder in Self.folders(of: definition.location.source.path) {
          crowd.beneath[folder, default: []].append(definition)
        }
      }
      crowds[name] = crowd
    }
  }

  var names: [Name] { Array(byName.keys) }

  /// The equally good definitions for a spread.
  func candidates(for spread: FragmentSpread) -> [FragmentDefinition] {
    let all = byName[spread.name] ?? []
    guard all.count > 1 || !kinds.isEmpty || !selfContained.isEmpty else { return all }
    let source = spread.location.source
    if let own = bySource[ObjectIdentifier(source)]?[spread.name] { return [own] }
    guard !selfContained.contains(ObjectIdentifier(source)) else { return [] }
    let kind = kinds[ObjectIdentifier(source)]
    return shortlist(for: spread, from: kind).filter { kind?.isTest == true || self.kind(of: $0)?.isTest != true }.best
    {
      fragment -> Rank in
      let path = fragment.location.source.path
      guard imports[source.path]?.contains(path) != true else { return [2] }
      let isAlike = self.kind(of: fragment) == kind && (kind?.isTest != true || path == source.path)
      return [
        isAlike.score, (self.kind(of: fragment)?.isTest != true).score, FilePath.nearness(of: path, to: source.path),
      ]
    }
  }

  private func kind(of fragment: FragmentDefinition) -> SourceKind? {
    kinds[ObjectIdentifier(fragment.location.source)]
  }

  /// The definitions that may be the best: of a common name, those in the nearest folder that has one of the best kind.
  private func shortlist(for spread: FragmentSpread, from kind: SourceKind?) -> [FragmentDefinition] {
    let all = byName[spread.name] ?? []
    let path = spread.location.source.path
    guard let crowd = crowds[spread.name] else { return all }
    let imported = (imports[path] ?? []).flatMap { crowd.beneath[Self.folders(of: $0)[0]] ?? [] }
    guard imported.isEmpty else { return imported.count == 1 ? imported : all }
    let needsAlike = kind?.isTest != true && crowd.kinds.contains(kind)
    let nearest = Self.folders(of: path).lazy.compactMap { crowd.beneath[$0] }.first { definitions in
      definitions.contains { needsAlike ? self.kind(of: $0) == kind : self.kind(of: $0)?.isTest != true }
    }
    return nearest ?? all
  }

  /// The path itself, and then each folder above it.
  private static func folders(of path: String) -> [[Substring]] {
    let names = path.split(separator: "/")
    return (0...names.count).reversed().map { Array(names[..<$0]) }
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

  /// An error for each fragment that a string of the app's needs, and that only another string has for good.
  func findings(ofFragmentsLackedBy operation: ResolvedOperation, in text: OperationText) -> [Finding] {
    guard !sealed.isEmpty, text.isSentWhole else { return [] }
    let own = operation.fragments.definitions.filter { $0.location.source === text.document.source }
    return (operation.definition.spreads + own.flatMap(\.spreads)).compactMap { spread in
      guard let fragment = operation.fragments[spread.name], fragment.location.source !== text.document.source,
        byName[spread.name]?.allSatisfy({ sealed.contains($0.location.resolved) || kind(of: $0)?.isTest == true })
          == true
      else { return nil }
      let message =
        "this string spreads \(spread.name) and doesn't hold it, and no code can append it, so a server refuses the request"
      return Finding(.unknownFragment, message, at: spread.location).naming(spread.name)
        .noting("add this fragment's text to the string", at: fragment.location)
    }
  }

  private static func text(of fragment: FragmentDefinition) -> String {
    var document = Document(source: fragment.location.source)
    document.fragments = [fragment]
    return Printer.print(document)
  }
}
