import ContractBase
import ContractCore
import ContractEngine
import ContractLoading
import ContractReleases
import GraphQLSyntax
import GraphQLTypes
import SchemaChanges
import SwiftModels

/// Ties the changes between two schemas to the cases that use them.
struct Drift: Sendable {
  let older: SchemaSource.Older
  let changes: [SchemaChange]
  let lockLacksMarks = Locked(false)
  /// The positions of the changes that some case uses, and that its models take.
  let takenByModels = Locked<Set<Int>>([])
  private let project: Project
  private let models: ProjectModels
  private let hasChangedRival: @Sendable (_ file: String) -> Bool
  private var changesByUse: [Use: [Int]] = [:]
  private var changesBySubject: [Coordinate: Int] = [:]
  private let screen: UsageScreen
  /// Each holds its operation, so that no other can take its address.
  private let screened = Memo<ObjectIdentifier, (operation: ResolvedOperation, passes: Bool)>()
  private let digest = Once<String>()
  /// For each use that the lock lacks, whether `lock` would record it.
  private let recordable = Locked<[Use: Bool]>([:])
  private var renameCandidates: [Name: Once<RenameCandidates>] = [:]

  init(since older: SchemaSource.Older, in workspace: Workspace, models: ProjectModels = ProjectModels()) {
    self.models = models
    let project = workspace.project
    hasChangedRival = workspace.hasChangedRival
    self.older = older
    self.project = project
    changes =
      older.schema === project.schema
      ? []
      : older.lock?.changes(to: project.schema)
        ?? SchemaDiff.changes(from: older.schema, to: project.schema, countingNewImplementers: true)
    screen = UsageScreen(touched: Set(changes.flatMap(\.touches)), lock: older.lock, current: project.schema)
    for (index, change) in changes.enumerated() {
      for use in change.touches { changesByUse[use, default: []].append(index) }
      if changesBySubject[change.subject] == nil, change.kind != .deprecationAdded {
        changesBySubject[change.subject] = index
      }
      if change.mayBeRename, let type = change.coordinate.type {
        renameCandidates[type] = renameCandidates[type] ?? Once()
      }
    }
  }

  func apply(to result: inout CaseResult, operations: [ResolvedOperation]) {
    guard isNeeded else { return }
    let usage = operations.allSatisfy(passesScreen) ? [:] : usage(of: operations, screenedBy: nil)
    if let lock = older.lock, usage.keys.contains(where: { lock.lacksMark(for: $0, in: project.schema) }) {
      lockLacksMarks.withLock { $0 = true }
    }
    apply(usage, current: usage, of: operations, to: &result)
  }

  func apply(to result: inout CaseResult, contract checked: CheckedContract) {
    guard isNeeded else { return }
    let conventions = project.settings.conventions
    if passesScreen(checked) { return apply([:], current: [:], of: [], to: &result) }
    let usage = checked.usage(of: older.schema, fallback: project.schema, conventions: conventions)
    let isKnown = checked.level == .operation || older.lock == nil
    apply(
      usage, current: isKnown ? usage : checked.usage(of: project.schema, conventions: conventions),
      of: checked.level == .operation ? checked.targets.map(\.operation) : [], to: &result)
  }

  private func usage(of operations: [ResolvedOperation], screenedBy screen: UsageScreen?) -> Usage {
    let collector = UsageCollector(schema: older.schema, fallback: project.schema, screen: screen)
    for operation in operations { collector.add(operation) }
    if older.lock != nil, collector.hasNarrowing { operations.forEach(collector.addMergedFields) }
    return collector.usage
  }

  /// For one of the app's operations, which is walked once however many contracts answer it.
  private func passesScreen(_ operation: ResolvedOperation) -> Bool {
    screened.value(for: ObjectIdentifier(operation)) { (operation, usage(of: [operation], screenedBy: screen).isEmpty) }
      .passes
  }

  private func passesScreen(_ checked: CheckedContract) -> Bool {
    guard !checked.hasOwnFields else { return false }
    let notable = UsageCollector(schema: older.schema, fallback: project.schema, screen: screen)
    let source = checked.contract.location.source
    let isValid = checked.findings.isEmpty && checked.findings.silenced == 0
    for target in checked.targets {
      if isValid, target.app != nil, !target.values.contains(where: \.value.isNull), passesScreen(target.operation) {
        notable.add(pins: target.values, of: target.operation, in: source)
      } else {
        notable.add(target.operation, pinned: target.values, in: source)
      }
    }
    return notable.usage.isEmpty
  }

  private var isNeeded: Bool { !changes.isEmpty || older.lock != nil }

  private func apply(_ usage: Usage, current: Usage, of operations: [ResolvedOperation], to result: inout CaseResult) {
    guard !usage.isEmpty || !current.isEmpty || result.findings.hasErrors else { return }
    var hits: [Int: Location] = [:]
    for (use, location) in usage where !changesByUse.isEmpty {
      for index in changesByUse[use] ?? [] where hits[index].map({ Self.precedes(location, $0) }) ?? true {
        hits[index] = location
      }
    }
    var findings = JudgedFindings()
    for (index, location) in hits.sorted(by: { $0.key < $1.key }) {
      result.changes.append(index)
      if !operations.isEmpty,
        operations.allSatisfy({ models[$0]?.take(changes[index], from: older.schema, to: project.schema) == true })
      {
        takenByModels.withLock { _ = $0.insert(index) }
        continue
      }
      let change = project.rules.judge([finding(for: index, at: location)])
      guard change.hasErrors else {
        findings += change
        continue
      }
      // A type error that the change caused is said once, as a note on the change.
      let isEffect = { (other: Finding) in other.isError && other.coordinate == changes[index].subject }
      findings += change.reworded { finding in
        finding.effects = result.findings.filter(isEffect).map(\.resolved)
        let elsewhere = result.findings.filter { isEffect($0) && $0.location != location }
        finding.notes += elsewhere.prefix(3).map { Finding.Note($0.message, at: $0.location) }
      }
      result.findings = result.findings.keeping { !isEffect($0) }
    }
    var explained: [Int] = []
    findings += result.findings.reworded { finding in
      guard finding.isError, let index = finding.coordinate.flatMap({ changesBySubject[$0] }) else { return }
      finding.message += " (since \(older.name), \(changes[index].message))"
      explained.append(index)
    }
    for index in explained where !result.changes.contains(index) { result.changes.append(index) }
    result.findings = findings
    guard let stale = staleness(of: current, in: result.file).map({ project.rules.judge([$0]) }) else { return }
    if findings.hasErrors { result.hidden += stale } else { result.findings += stale }
  }

  private static func precedes(_ left: Location, _ right: Location) -> Bool {
    (left.source.path, left.span.start) < (right.source.path, right.span.start)
  }

  private func finding(for index: Int, at location: Location) -> Finding {
    let change = changes[index]
    let hint = change.mayBeRename ? renameHint(for: change.coordinate) : ""
    var finding = Finding(
      change.findingCode, change.message + hint, at: location,
      about: change.subject)
    finding.detail = "\(change.kind.rawValue) \(change.outcome)".trimmed
    // The newcomers to one interface, union or enum are one cause.
    finding.cause =
      change.touches.first.flatMap { if case .received(let type) = $0 { type.description } else { nil } }
      ?? change.message
    return finding.noting(
      change.kind.isRemoval ? "it was declared here" : "the change is here", at: change.location)
  }

  private func renameHint(for coordinate: Coordinate) -> String {
    guard let name = coordinate.member, let before = coordinate.type.flatMap({ older.schema[$0] }),
      let after = project.schema[before.name], let removed = before[name]
    else { return "" }
    return renameCandidates[before.name]?.get { RenameCandidates(to: after, since: before) }.hint(forRemoved: removed)
      ?? ""
  }

  private func staleness(of usage: Usage, in file: String) -> Finding? {
    guard let lock = older.lock else { return nil }
    let lacking = recordable(usage.filter { !lock.protects($0.key) }, among: usage).map {
      (name: $0.key.title, location: $0.value)
    }
    .sorted { $0.location == $1.location ? $0.name < $1.name : Self.precedes($0.location, $1.location) }
    guard let first = lacking.first else { return nil }
    var seen: Set<String> = []
    let names = listed(lacking.map(\.name).filter { seen.insert($0).inserted }, "and", limit: 3)
    let doubt = doubt(about: lock, in: file)
    let consequence =
      doubt.map { "and \($0), so a break there can't be ruled out" } ?? "so changes there will go unnoticed"
    var finding = Finding(
      .staleLock, "\(older.name) lacks \(names), \(consequence); run `contracts lock`", at: first.location)
    finding.cause = "stale"
    return finding.with(doubt == nil ? .warning : .error)
  }

  /// Why something that the lock lacks may have changed. While the schema is the one that was locked, nothing has.
  private func doubt(about lock: SchemaLock, in file: String) -> String? {
    if lock.digest == nil { return "doesn't say which schema it was made from" }
    if digest.get({ project.schema.digest }) != lock.digest { return "the schema has changed since it was made" }
    return hasChangedRival(file) ? "the schema of another project that reads this file has changed" : nil
  }

  private func recordable(_ lacking: Usage, among usage: Usage) -> Usage {
    guard !lacking.isEmpty else { return [:] }
    if recordable.withLock({ known in lacking.keys.contains { known[$0] == nil } }) {
      let held = SchemaLock.recordable(Set(usage.keys), of: project.schema)
      recordable.withLock { known in for use in lacking.keys { known[use] = held.contains(use) } }
    }
    return recordable.withLock { known in lacking.filter { known[$0.key] == true } }
  }
}

extension Use {
  /// As a message names it.
  var title: String {
    switch self {
    case .root(let kind): "the \(kind.rawValue) root"
    case .named(let name), .received(let name), .sent(let name), .sentFreely(let name): name.description
    case .member(let coordinate), .unknownArguments(let coordinate), .merged(let coordinate, _): coordinate.description
    case .omitted(let coordinate): "that \(coordinate) may be left out"
    case .null(let coordinate, _): "that \(coordinate) may be given null"
    case .sentAsSeveral(let name): "that \(name) may have several fields"
    case .narrowed(_, let object): object.description
    case .directiveLocation(let name, _), .directiveRepeated(let name): "@\(name)"
    }
  }
}

extension SchemaChange {
  fileprivate var mayBeRename: Bool { kind == .fieldRemoved || kind == .valueRemovedFromEnum }
}
