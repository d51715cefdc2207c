import GraphQLContracts
import GraphQLSyntax
import GraphQLTypes

/// Ties the changes between two schemas to the cases that use them.
struct Drift: Sendable {
  let older: SchemaSource.Older
  let changes: [SchemaChange]
  private let project: Project
  private var changesByUse: [Use: [Int]] = [:]
  private var changesBySubject: [Coordinate: Int] = [:]
  private var renameHints: [Int: Once<String>] = [:]

  init(from older: SchemaSource.Older, project: Project) {
    self.older = older
    self.project = project
    changes =
      older.lock?.changes(to: project.schema)
      ?? SchemaDiff.changes(from: older.schema, to: project.schema, countingNewImplementers: true)
    for (index, change) in changes.enumerated() {
      for use in change.touches { changesByUse[use, default: []].append(index) }
      if changesBySubject[change.subject] == nil, change.kind != .deprecationAdded {
        changesBySubject[change.subject] = index
      }
      if [.fieldRemoved, .valueRemovedFromEnum].contains(change.kind) { renameHints[index] = Once() }
    }
  }

  func apply(to result: inout CaseResult, operation: ResolvedOperation) {
    guard isNeeded else { return }
    let collector = UsageCollector(schema: older.schema, fallback: project.schema)
    collector.add(operation)
    apply(collector.usage, current: collector.usage, to: &result)
  }

  func apply(to result: inout CaseResult, contract checked: CheckedContract) {
    guard isNeeded else { return }
    let usage = checked.usage(of: older.schema, fallback: project.schema, dialect: project.configuration.dialect)
    let isKnown = checked.level == .operation || older.lock == nil
    apply(
      usage, current: isKnown ? usage : checked.usage(of: project.schema, dialect: project.configuration.dialect),
      to: &result)
  }

  private var isNeeded: Bool { !changes.isEmpty || older.lock != nil }

  private func apply(_ usage: Usage, current: Usage, to result: inout CaseResult) {
    var hits: [Int: Location] = [:]
    for (use, location) in usage where !changesByUse.isEmpty {
      for index in changesByUse[use] ?? [] where hits[index].map({ Self.precedes(location, $0) }) ?? true {
        hits[index] = location
      }
    }
    var findings: [Finding] = []
    for (index, location) in hits.sorted(by: { $0.key < $1.key }) {
      result.changes.append(index)
      guard var finding = project.configuration.judge([finding(for: index, at: location)]).first else { continue }
      if finding.isError {
        // A type error that the change caused is said once, as a note on the change.
        let isEffect = { (other: Finding) in other.isError && other.subject == changes[index].subject }
        finding.notes += result.findings.filter(isEffect).filter { $0.location != location }.prefix(3).map {
          Finding.Note($0.message, at: $0.location)
        }
        result.findings.removeAll(where: isEffect)
      }
      findings.append(finding)
    }
    for position in result.findings.indices where result.findings[position].isError {
      guard let index = result.findings[position].subject.flatMap({ changesBySubject[$0] }) else { continue }
      result.findings[position].message += " (since \(older.name), \(changes[index].message))"
      if !result.changes.contains(index) { result.changes.append(index) }
    }
    result.findings = findings + result.findings
    if !result.findings.hasErrors, let stale = staleness(of: current) { result.findings.append(stale) }
  }

  private static func precedes(_ left: Location, _ right: Location) -> Bool {
    (left.source.path, left.span.start) < (right.source.path, right.span.start)
  }

  private func finding(for index: Int, at location: Location) -> Finding {
    let change = changes[index]
    let hint = renameHints[index]?.get { renameHint(for: change.coordinate) } ?? ""
    var finding = Finding(
      change.severity == .breaking ? .breakingChange : .dangerousChange, change.message + hint, at: location,
      about: change.subject)
    // The newcomers to one interface, union or enum are one cause.
    finding.cause =
      change.touches.first.flatMap { if case .received(let type) = $0 { type.description } else { nil } }
      ?? change.message
    return finding.noting(
      change.message.hasSuffix("was removed") ? "it was declared here" : "the change is here", at: change.location)
  }

  /// What a removed member was probably renamed to: one that is new, preferring those of the same type.
  private func renameHint(for coordinate: Coordinate) -> String {
    guard let name = coordinate.member, let before = coordinate.type.flatMap({ older.schema[$0] }),
      let after = project.schema[before.name]
    else { return "" }
    let added = after.members.filter { before[$0.name] == nil }
    let alike = added.filter { $0.type == before[name]?.type }.map(\.name)
    for names in [alike, added.map(\.name)] {
      if case let hint = Suggestions.hint(for: name, among: names), !hint.isEmpty { return hint }
    }
    return (1...4).contains(alike.count) ? "; was it renamed to \(listed(alike))?" : ""
  }

  private func staleness(of usage: Usage) -> Finding? {
    guard let lock = older.lock else { return nil }
    let lacking = usage.filter { !lock.protects($0.key) }.map { (name: Self.name(of: $0.key), location: $0.value) }
      .sorted { $0.location == $1.location ? $0.name < $1.name : Self.precedes($0.location, $1.location) }
    guard let first = lacking.first else { return nil }
    var seen: Set<String> = []
    let names = listed(lacking.map(\.name).filter { seen.insert($0).inserted }, "and", limit: 3)
    var finding = Finding(
      .staleLock, "\(older.name) lacks \(names), so changes there go unnoticed; run `contracts lock`",
      at: first.location)
    finding.cause = "stale"
    return finding
  }

  private static func name(of use: Use) -> String {
    switch use {
    case .root(let kind): "the \(kind.rawValue) root"
    case .named(let name), .received(let name), .sent(let name), .sentFreely(let name): name.description
    case .member(let coordinate), .omitted(let coordinate): coordinate.description
    case .narrowed(_, let object): object.description
    case .directiveLocation(let name, _), .directiveRepeated(let name): "@\(name)"
    }
  }
}

extension CheckedContract {
  /// What the contract depends on: its operations and, where those are only partly known, the keys of its body.
  func usage(of schema: Schema, fallback: Schema? = nil, dialect: Dialect) -> Usage {
    guard contract.uncheckedReason == nil else { return [:] }
    let collector = UsageCollector(schema: schema, fallback: fallback)
    for target in targets { collector.add(target.operation, pinned: target.pinned, in: contract.location.source) }
    if level != .operation, let body = rendered?.checkableBody {
      for expectation in expectations {
        _ = BodyChecker(schema: schema, dialect: dialect).check(body, against: expectation, observer: collector)
      }
    }
    return collector.usage
  }
}
