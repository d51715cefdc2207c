import ContractBase
import ContractFiles
import GraphQLSyntax
import GraphQLTypes

/// The app's operations, with fragments shared across their files.
package final class OperationCatalog: Sendable {
  /// A file, and its part of the catalog.
  package struct File: Sendable {
    package let parsed: OperationFile
    package let identity: Files.Identity
    /// Those of every role.
    package var operations: [AppOperation]
    /// Those that belong to no one operation.
    package let faults: [Finding]

    package var path: String { parsed.path }
  }

  /// What the project's schema, and the other projects, have decided.
  package struct Selection: Sendable {
    package var foreignOperations: Set<Place> = []
    /// The fragments that no project uses, and that are this one's to report. Nil for all that it doesn't use.
    package var unusedFragments: Set<Place>?
    /// The operations that were taken for toys or prose.
    package var skippedStrings: [AppOperation] = []

    package init(unusedFragments: Set<Place>? = nil) { self.unusedFragments = unusedFragments }
  }

  /// What the texts of one operation have in common.
  private struct Writing: Hashable {
    let place: Location
    let name: Name?

    init(_ app: AppOperation) {
      place = app.operation.definition.start
      name = app.operation.name
    }
  }

  package let files: [File]
  /// Those that the app sends.
  package let operations: [AppOperation]
  package let selection: Selection
  private let byName: [Name: [AppOperation]]
  /// The texts of each operation that code puts together in several ways.
  private let families: [Writing: [AppOperation]]
  private let requests: [Location: [WrittenRequest]]
  private let requestsBySite: [Location: [WrittenRequest]]
  private let byPersistedID: [String: OperationText]
  private let fragments: SharedFragments
  private let index = Once<SelectionIndex>()
  private let operationHints = Hints()
  private let fragmentHints = Hints()

  package static let empty = OperationCatalog([], SharedFragments([]))

  package init(_ files: [File], _ fragments: SharedFragments, _ selection: Selection = Selection()) {
    var byName: [Name: [AppOperation]] = [:]
    var others: [Name: [AppOperation]] = [:]
    var families: [Writing: [AppOperation]] = [:]
    let isBuilt = Set(files.lazy.flatMap(\.operations).filter { $0.text.way != nil }.map(Writing.init))
    self.files = files.map { file in
      var file = file
      file.operations = file.operations.filter { !selection.foreignOperations.contains($0.place) }.map { found in
        let writing =
          !isBuilt.isEmpty && !found.text.isTest && isBuilt.contains(Writing(found)) ? Writing(found) : nil
        var app = found.marked(asVariant: writing.map { families[$0] != nil } ?? false)
        defer { if let writing { families[writing, default: []].append(app) } }
        guard let name = app.operation.name, app.role != .variant else { return app }
        app = app.following(byName[name]?.first?.operation)
        if app.role == .app { byName[name, default: []].append(app) } else { others[name] = others[name] ?? [app] }
        return app
      }
      return file
    }
    self.byName = byName.merging(others) { app, _ in app }
    self.families = families
    requests = Dictionary(grouping: files.flatMap(\.parsed.requests), by: \.definition.start)
    requestsBySite = Dictionary(grouping: files.flatMap(\.parsed.requests), by: \.site)
    byPersistedID = Dictionary(
      files.flatMap(\.parsed.texts).compactMap { text in text.persistedID.map { (Self.bare($0), text) } }
    ) { first, _ in first }
    self.fragments = fragments
    self.selection = selection
    operations = self.files.flatMap(\.operations).filter { $0.role == .app }
  }

  package func narrowed(to selection: Selection) -> OperationCatalog { OperationCatalog(files, fragments, selection) }

  /// The same operations, for another schema.
  package var unvalidated: OperationCatalog {
    var files = files
    for index in files.indices { files[index].operations = files[index].operations.map(\.unvalidated) }
    return OperationCatalog(files, fragments, selection)
  }

  /// The app's operations of that name or, if it has none, one of another role.
  package func named(_ name: Name) -> [AppOperation] { byName[name] ?? [] }

  /// Every text of the operation, itself among them.
  package func family(of app: AppOperation) -> [AppOperation] {
    families.isEmpty ? [app] : families[Writing(app)] ?? [app]
  }

  /// What is wrong with the variables that are written beside an operation.
  package func findings(ofVariablesBeside app: AppOperation, by validator: OperationValidator) -> [Finding] {
    guard !requests.isEmpty else { return [] }
    let own = (requests[app.operation.definition.start] ?? []).filter { $0.definition.name == app.operation.name }
    return own.flatMap { request in
      let findings = request.findings(by: validator)
      guard let way = request.way, findings.hasErrors else { return findings }
      return way.weighing(
        findings, among: (requestsBySite[request.site] ?? []).map { ($0.way, $0.findings(by: validator)) })
    }.map { $0.resolved.waivable(by: .comment) }.distinct
  }

  /// The text that a manifest has for a hash or a `documentId`.
  package func persistedText(for id: String) -> [UInt8]? { byPersistedID[Self.bare(id)]?.document.source.bytes }

  package var hasManifest: Bool { !byPersistedID.isEmpty }

  private static func bare(_ id: String) -> String { id.hasPrefix("sha256:") ? String(id.dropFirst(7)) : id }

  package var names: [Name] { operations.compactMap(\.operation.name) }

  package func fragment(for spread: FragmentSpread) -> FragmentDefinition? { fragments.candidates(for: spread).first }

  /// The operations that a query selector might match; or, unless `byArguments`, the first that have its fields.
  package func candidates(for selector: ResolvedOperation, byArguments: Bool) -> [AppOperation] {
    if let name = selector.name { return named(name) }
    guard operations.count > 16 else { return operations }
    return index.get { SelectionIndex(operations.map(\.operation)) }
      .candidates(for: selector, byArguments: byArguments, limit: byArguments ? .max : 100).map { operations[$0] }
  }

  /// A file that couldn't be parsed, and in which `name` appears.
  package func brokenFile(mentioning name: Name) -> OperationFile? {
    files.indices.first { files[$0].parsed.mayHide(name) }.map { files[$0].parsed }
  }

  /// The fragments of files and of the app's own strings that no operation reaches.
  package var unusedFragments: [(definition: FragmentDefinition, text: OperationText, place: Place)] {
    // A constant's fragment is parsed again in each document that holds it.
    var seen: Set<Location> = []
    for entry in files.lazy.flatMap(\.operations) {
      for fragment in entry.operation.fragments.definitions { seen.insert(fragment.location.resolved) }
    }
    return files.flatMap { file in
      file.parsed.texts.filter { !$0.isGenerated && !$0.isTest && $0.uncheckedReason == nil && !$0.isSentWhole }.flatMap
      { text in
        text.document.fragments.filter { seen.insert($0.location.resolved).inserted }.map {
          ($0, text, Place(file: file.identity, offset: $0.location.resolved.span.start))
        }
      }
    }
  }

  /// The warnings for the fragments that no operation reaches, and for the faults inside them.
  package func findingsOfUnusedFragments(by validator: OperationValidator) -> [Finding] {
    let unused = unusedFragments.filter { selection.unusedFragments?.contains($0.place) != false }
    guard let text = unused.first?.text else { return [] }
    return validator.validate(unused: unused.map(\.definition), resolve: fragment).compactMap {
      OperationText(text.document).allowing(for: $0, hasHoles: true)?.with(.warning)
    }
  }

  /// An operation knows only the fragments that it reaches, so the suggestion for an unknown one is made here.
  package func withFragmentHint(_ finding: Finding) -> Finding {
    guard finding.code == .unknownFragment, let name = finding.coordinate?.type else { return finding }
    var finding = finding
    if let file = brokenFile(mentioning: name) {
      finding.message = "no fragment is named \(name), unless in \(file.path), which can't be read"
    } else if case let hint = fragmentHints.hint(for: name, among: fragments.names), !hint.isEmpty {
      finding.message = "no fragment is named \(name)\(hint)"
    }
    return finding
  }

  package func hint(forOperation name: Name) -> String { operationHints.hint(for: name, among: names) }
}

extension OperationCatalog.File {
  package init(_ parsed: OperationFile, identity: Files.Identity, fragments: SharedFragments) {
    var faults = parsed.faults
    var operations: [AppOperation] = []
    for text in parsed.texts {
      func allowed(_ findings: [Finding]) -> [Finding] {
        findings.compactMap { text.allowing(for: $0, hasHoles: false) }
      }
      let ofDocument = allowed(DocumentRules.check(text.document))
      var byPlace = Dictionary(grouping: ofDocument, by: \.location)
      operations += text.document.operations.map { definition in
        var own = byPlace.removeValue(forKey: definition.location) ?? []
        let operation = fragments.resolve(definition, faults: &own)
        own += fragments.findings(ofFragmentsLackedBy: operation, in: text)
        let place = Place(file: identity, offset: definition.location.resolved.span.start)
        return AppOperation(operation, in: text, at: place, faults: allowed(own))
      }
      let unused = text.findings(
        ofFragmentsUnusedBy: operations.suffix(text.document.operations.count).map(\.operation))
      // Another of its ways may use them, and that is weighed with the operation's findings.
      if text.way != nil, !unused.isEmpty {
        operations.append(operations.removeLast().adding(unused))
      } else {
        faults += unused
      }
      faults += ofDocument.filter { byPlace[$0.location] != nil && !text.isTest }
    }
    self.init(parsed: parsed, identity: identity, operations: operations, faults: faults)
  }
}

extension OperationDefinition {
  /// Its first byte in the file, which is the same in each text that it is put into.
  package var start: Location { extent.source[byteAt: extent.span.start].resolved }
}

/// Suggestions among one list of names. A name that is like none may be compared with most, so each search is bounded,
/// which keeps a large, wholly broken suite from being quadratic.
private struct Hints: Sendable {
  private let index = Once<SuggestionIndex>()

  func hint(for name: Name, among candidates: @autoclosure () -> [Name]) -> String {
    index.get { SuggestionIndex(candidates(), effort: 500) }.hint(for: name)
  }
}
