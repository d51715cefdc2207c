import GraphQLContracts
import GraphQLSyntax
import GraphQLTypes

/// Which of the replies that a server could send to each operation some passing stub tries.
package struct Coverage: Sendable {
  /// One thing that a reply can do.
  package struct Variant: Hashable, Sendable {
    package enum Kind: String, Sendable {
      case data, error, null
      case emptyList = "empty-list"
      case type
      case enumValue = "enum-value"
    }

    package let kind: Kind
    /// Response keys joined by dots, with no list indices.
    package var path = ""
    /// The name of the type or of the enum value.
    package var value = ""

    package var phrase: String {
      switch kind {
      case .data: "a reply with data"
      case .error: "an error reply"
      case .null: "\(path) is null"
      case .emptyList: "\(path) is empty"
      case .type: "\(path) is of type \(value)"
      case .enumValue: "\(path) is \(value)"
      }
    }
  }

  package struct Operation: Sendable {
    package let name: String
    package let file: String
    package let line: Int
    package let contracts: Int
    package let total: Int
    package let untried: [Variant]

    package var tried: Int { total - untried.count }
  }

  /// What one contract tries of one operation.
  struct Trial: Sendable {
    let operation: ResolvedOperation
    let isApp: Bool
    let variants: Set<Variant>
  }

  package let operations: [Operation]

  package var total: Int { operations.reduce(0) { $0 + $1.total } }
  package var tried: Int { operations.reduce(0) { $0 + $1.tried } }
  package var percent: Double { total == 0 ? 0 : Double(tried) * 100 / Double(total) }

  /// Covers the app's operations, and the query selectors that match none of them.
  init(_ trials: [Trial], of operations: [ResolvedOperation], schema: Schema) {
    var groups = operations.map { (operation: $0, contracts: 0, variants: Set<Variant>()) }
    let byIdentity = Dictionary(operations.enumerated().map { (ObjectIdentifier($1), $0) }) { first, _ in first }
    var byText: [[UInt8]: Int] = [:]
    for trial in trials {
      let text = trial.isApp ? [] : RequestDocument([trial.operation]).text
      if !trial.isApp, byText[text] == nil {
        byText[text] = groups.count
        groups.append((trial.operation, 0, []))
      }
      guard let index = trial.isApp ? byIdentity[ObjectIdentifier(trial.operation)] : byText[text] else { continue }
      groups[index].contracts += 1
      groups[index].variants.formUnion(trial.variants)
    }
    self.operations = groups.concurrentMap { operation, contracts, tried in
      let (all, location) = (Self.variants(of: operation, in: schema), operation.definition.location)
      return Operation(
        name: operation.title, file: location.path, line: location.position.line, contracts: contracts,
        total: all.count,
        untried: all.filter { !tried.contains($0) })
    }
  }

  package init(of workspace: Workspace) throws {
    let project = workspace.project
    let (trials, faults) = workspace.mapContracts { Self.trials(of: $0, in: project) }
    let errors = (faults + project.catalog.faultsByFile.flatMap { $0 }).filter(\.isError)
    guard errors.isEmpty else { throw FatalFindings(errors) }
    self.init(trials.flatMap { $0 }, of: project.catalog.operations.map(\.operation), schema: project.schema)
    guard !operations.isEmpty else {
      throw Finding(
        .nothingToCheck, "coverage needs the app's operations, or query selectors; pass --operations", at: nil)
    }
  }

  static func trials(of checked: CheckedContract, in project: Project) -> [Trial] {
    checked.targets.map { target in
      let recorder = Recorder()
      if let reply = checked.rendered, checked.skipReason == nil,
        !project.configuration.judge(checked.findings).hasErrors
      {
        if reply.wire.error != nil || reply.wire.status >= 400 || reply.document?.root[.errors]?.items?.isEmpty == false
        {
          recorder.variants.insert(Variant(kind: .error))
        }
        if let body = reply.checkableBody {
          _ = project.bodyChecker.check(body, against: target.expectation, observer: recorder)
        }
      }
      return Trial(operation: target.operation, isApp: target.app != nil, variants: recorder.variants)
    }
  }

  private final class Recorder: BodyObserver {
    var variants: Set<Variant> = []

    private func keys(_ path: [PathStep]) -> String {
      path.dropFirst(path.first == .key(.data) ? 1 : 0).filter { if case .key = $0 { true } else { false } }.dotted
    }

    func visit(_ value: Value, as type: TypeReference, in slot: Slot, key: Location, path: [PathStep]) {
      if value.isNull, type == slot.definition?.type { variants.insert(Variant(kind: .null, path: keys(path))) }
      if value.items?.isEmpty == true { variants.insert(Variant(kind: .emptyList, path: keys(path))) }
      if let name = value.string, type.name != .string, type.name != .id {
        variants.insert(Variant(kind: .enumValue, path: keys(path), value: name))
      }
    }

    func resolve(_ object: Location, as type: NamedType, path: [PathStep]) {
      variants.formUnion([Variant(kind: .data), Variant(kind: .type, path: keys(path), value: type.name.description)])
    }
  }

  /// Fragments can make the number of paths exponential, so the nearest 10,000 stand for all.
  private static func variants(of operation: ResolvedOperation, in schema: Schema) -> [Variant] {
    var (variants, seen) = ([Variant(kind: .data), Variant(kind: .error)], Set<Variant>())
    guard let root = schema.root(operation.definition.kind) else { return variants }
    func add(_ variant: Variant) { if seen.insert(variant).inserted { variants.append(variant) } }
    let plan = SelectionPlan(schema: schema, operation: operation)
    var (places, next) = ([(shape: plan.rootShape(on: root), type: root, path: [PathStep]())], 0)
    while next < min(places.count, 10_000) {
      let (shape, declared, parent) = places[next]
      next += 1
      let shared = declared.kind == .interface ? plan.layout(of: shape, on: declared).slots.count : -1
      var visited: Set<Location?> = []
      for type in declared.objectTypes.compactMap({ schema[$0] }) {
        let slots = plan.layout(of: shape, on: type).slots
        // An interface's implementer is a variant only if the operation selects something more of it.
        if declared.kind.isAbstract, slots.count > shared {
          add(Variant(kind: .type, path: parent.dotted, value: type.name.description))
        }
        for slot in slots where visited.insert(slot.field?.location).inserted {
          guard let reference = slot.definition?.type, let named = schema[reference.name], parent.count < Limits.nesting
          else { continue }
          let steps = parent + [.key(slot.key)]
          let path = steps.dotted
          if !reference.isNonNull { add(Variant(kind: .null, path: path)) }
          if reference.isList { add(Variant(kind: .emptyList, path: path)) }
          for value in named.members where named.kind == .enumeration {
            add(Variant(kind: .enumValue, path: path, value: value.name.description))
          }
          if named.kind.isComposite { places.append((plan.shape(inside: slot), named, steps)) }
        }
      }
    }
    return variants
  }
}
