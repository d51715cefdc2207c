import ContractFiles
import GraphQLSyntax
import GraphQLTypes

/// One of the app's operations.
package final class AppOperation: Sendable {
  package let operation: ResolvedOperation
  /// Faults in how it sits among the other definitions, such as a name that is taken.
  private let faults: [Finding]
  private let validation = Once<[Finding]>()

  init(_ operation: ResolvedOperation, faults: [Finding]) {
    self.operation = operation
    self.faults = faults
  }

  /// The operation's findings, worked out once. A catalog serves one schema.
  func findings(by validator: OperationValidator, in catalog: OperationCatalog) -> [Finding] {
    validation.get { faults + validator.validate(operation).map(catalog.withFragmentHint) }
  }
}

/// The app's operations, with fragments shared across their files.
package final class OperationCatalog: Sendable {
  /// A file, and its part of the catalog.
  package struct File: Sendable {
    let parsed: OperationFile
    package let identity: Files.Identity
    package let operations: [AppOperation]
    /// Those that belong to no one operation.
    package let faults: [Finding]

    package var path: String { parsed.path }
    var isUnreadable: Bool { parsed.fault != nil }
  }

  package let files: [File]
  package let operations: [AppOperation]
  private let byName: [Name: [AppOperation]]
  private let fragments: SharedFragments
  private let index = Once<SelectionIndex>()
  private let hints = HintBudget()

  package static let empty = OperationCatalog([])

  package init(_ entries: [FileScanner.Entry]) {
    let loaded = zip(entries.map(\.path).concurrentMap(OperationFile.init(path:)), entries).filter { parsed, entry in
      !parsed.isTypeSystem || entry.isNamed
    }
    let fragments = SharedFragments(loaded.map(\.0))
    var byName: [Name: [AppOperation]] = [:]
    files = loaded.map { parsed, entry in
      let faults = parsed.fault.map { [$0] } ?? parsed.document.map(DocumentRules.check) ?? []
      var byPlace = Dictionary(grouping: faults, by: \.location)
      let operations = (parsed.document?.operations ?? []).map { definition in
        var own = byPlace.removeValue(forKey: definition.location) ?? []
        let operation = fragments.resolve(definition, faults: &own)
        if own.isEmpty, let first = definition.name.flatMap({ byName[$0]?.first }) {
          own.append(Self.namesake(operation, of: first.operation))
        }
        let app = AppOperation(operation, faults: own)
        if let name = definition.name { byName[name, default: []].append(app) }
        return app
      }
      return File(
        parsed: parsed, identity: entry.status.identity, operations: operations,
        faults: faults.filter { byPlace[$0.location] != nil })
    }
    self.fragments = fragments
    self.byName = byName
    operations = files.flatMap(\.operations)
  }

  private static func namesake(_ operation: ResolvedOperation, of first: ResolvedOperation) -> Finding {
    let message = "another file also has an operation named \(operation.title), so its stubs must fit both"
    return Finding(.duplicateOperationName, message, at: operation.definition.location).with(.warning)
      .naming(operation.title).noting("the other is here", at: first.definition.location)
  }

  package func named(_ name: Name) -> [AppOperation] { byName[name] ?? [] }

  /// Whether an operation in a chosen file has the name of one in a file that isn't.
  func hasNamesakes(across choice: Choice) -> Bool {
    func names(chosen: Bool) -> [Name] {
      files.filter { choice.includes($0.identity) == chosen }.flatMap(\.operations).compactMap(\.operation.name)
    }
    return !choice.isAll && !Set(names(chosen: true)).isDisjoint(with: names(chosen: false))
  }

  package var names: [Name] { operations.compactMap(\.operation.name) }

  package func fragment(for spread: FragmentSpread) -> FragmentDefinition? { fragments.candidates(for: spread).first }

  /// The operations that a query selector might match.
  func candidates(for selector: ResolvedOperation) -> [AppOperation] {
    if let name = selector.name { return named(name) }
    guard operations.count > 16 else { return operations }
    return index.get { SelectionIndex(operations.map(\.operation)) }.candidates(for: selector).map { operations[$0] }
  }

  /// A file that couldn't be parsed, and in which `name` appears.
  func brokenFile(mentioning name: Name) -> OperationFile? {
    files.lazy.map(\.parsed).first {
      $0.fault != nil && ($0.source.map { $0.bytes.offset(of: Array(name.utf8)) != nil } ?? true)
    }
  }

  /// The fragments that no operation reaches.
  package var unusedFragments: [FragmentDefinition] {
    var used: Set<ObjectIdentifier> = []
    for entry in operations {
      for fragment in entry.operation.fragments.definitions { used.insert(ObjectIdentifier(fragment)) }
    }
    return files.flatMap { $0.parsed.document?.fragments ?? [] }.filter { !used.contains(ObjectIdentifier($0)) }
  }

  /// An operation knows only the fragments that it reaches, so the suggestion for an unknown one is made here.
  func withFragmentHint(_ finding: Finding) -> Finding {
    guard finding.code == .unknownFragment, let name = finding.coordinate?.type else { return finding }
    var finding = finding
    if let file = brokenFile(mentioning: name) {
      finding.message = "no fragment is named \(name), unless in \(file.path), which can't be read"
    } else if let hint = hints.hint(for: name, among: fragments.names), !hint.isEmpty {
      finding.message = "no fragment is named \(name)\(hint)"
    }
    return finding
  }

  func hint(forOperation name: Name) -> String { hints.hint(for: name, among: names) ?? "" }
}

/// Keeps suggestions from making a large, wholly broken suite quadratic: once the budget is spent there are none.
private struct HintBudget: Sendable {
  private let remaining = Locked(1_000_000)

  func hint(for name: Name, among candidates: @autoclosure () -> [Name]) -> String? {
    guard remaining.withLock({ $0 > 0 }) else { return nil }
    let candidates = candidates()
    remaining.withLock { $0 -= candidates.count }
    return Suggestions.hint(for: name, among: candidates)
  }
}
