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
  package func findings(by validator: OperationValidator, in catalog: OperationCatalog) -> [Finding] {
    validation.get { faults + validator.validate(operation).map(catalog.withFragmentHint) }
  }
}

/// The app's operations, with fragments shared across their files.
package final class OperationCatalog: Sendable {
  package let files: [OperationFile]
  /// The operations of each file.
  package let operationsByFile: [[AppOperation]]
  package let operations: [AppOperation]
  /// The faults of each file that belong to no one operation.
  package let faultsByFile: [[Finding]]
  private let byName: [Name: [AppOperation]]
  private let fragments: SharedFragments
  private let index = Once<SelectionIndex>()

  package static let empty = OperationCatalog([])

  package init(_ entries: [FileScanner.Entry]) {
    let loaded = entries.map(\.path).concurrentMap(OperationFile.init(path:))
    files = zip(loaded, entries).filter { !$0.isTypeSystem || $1.isNamed }.map(\.0)
    let fragments = SharedFragments(files)
    var (byName, operationsByFile, faultsByFile) = ([Name: [AppOperation]](), [[AppOperation]](), [[Finding]]())
    for file in files {
      var faults = file.fault.map { [$0] } ?? file.document.map(DocumentRules.check) ?? []
      var byPlace = Dictionary(grouping: faults, by: \.location)
      operationsByFile.append(
        (file.document?.operations ?? []).map { definition in
          var own = byPlace.removeValue(forKey: definition.location) ?? []
          let operation = fragments.resolve(definition, faults: &own)
          if own.isEmpty, let first = definition.name.flatMap({ byName[$0]?.first?.operation }) {
            let message = "another file also has an operation named \(operation.title), so its stubs must fit both"
            let finding = Finding(.duplicateOperationName, message, at: definition.location).with(.warning)
            own.append(finding.noting("the other is here", at: first.definition.location))
          }
          let entry = AppOperation(operation, faults: own)
          if let name = definition.name { byName[name, default: []].append(entry) }
          return entry
        })
      faults.removeAll { byPlace[$0.location] == nil }
      faultsByFile.append(faults)
    }
    self.fragments = fragments
    self.byName = byName
    self.operationsByFile = operationsByFile
    self.faultsByFile = faultsByFile
    operations = operationsByFile.flatMap { $0 }
  }

  package func named(_ name: Name) -> [AppOperation] { byName[name] ?? [] }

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
    files.first { $0.fault != nil && ($0.source.map { $0.bytes.offset(of: Array(name.utf8)) != nil } ?? true) }
  }

  /// The fragments that no operation reaches.
  package var unusedFragments: [FragmentDefinition] {
    var used: Set<ObjectIdentifier> = []
    for entry in operations {
      for fragment in entry.operation.fragments.definitions { used.insert(ObjectIdentifier(fragment)) }
    }
    return files.flatMap { $0.document?.fragments ?? [] }.filter { !used.contains(ObjectIdentifier($0)) }
  }

  /// An operation knows only the fragments that it reaches, so the suggestion for an unknown one is made here.
  func withFragmentHint(_ finding: Finding) -> Finding {
    guard finding.code == .unknownFragment, let name = finding.subject?.type else { return finding }
    var finding = finding
    if let file = brokenFile(mentioning: name) {
      finding.message = "no fragment is named \(name), unless in \(file.path), which can't be read"
    } else if let hint = hints.hint(for: name, among: fragments.names), !hint.isEmpty {
      finding.message = "no fragment is named \(name)\(hint)"
    }
    return finding
  }

  func hint(forOperation name: Name) -> String { hints.hint(for: name, among: names) ?? "" }

  private let hints = HintBudget()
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
