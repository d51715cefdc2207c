import ContractBase
import ContractCore
import ContractFiles
import GraphQLSyntax
import GraphQLTypes

/// Decides whose each operation is, where that takes a schema: in a file that projects share, and in a Swift string that
/// may be a toy or prose.
struct OperationOwners {
  private struct Claim<Subject> {
    /// The project's position.
    let project: Int
    let subject: Subject
  }

  private let drafts: [ProjectDraft]
  private(set) var selections: [OperationCatalog.Selection]

  init(_ drafts: [ProjectDraft]) {
    self.drafts = drafts
    selections = drafts.map { _ in OperationCatalog.Selection(unusedFragments: []) }
    let operations = claims { $0.catalog.files.flatMap(\.operations).map { ($0.place, $0) } }
    for claims in operations { settle(operation: claims) }
    let readers = drafts.map { Set($0.catalog.files.map(\.identity)) }
    for claims in claims({ $0.catalog.unusedFragments.map { ($0.place, $0) } }) {
      let place = claims[0].subject.place
      guard claims.count >= readers.count(where: { $0.contains(place.file) }) else { continue }
      let owner = claims.best { rank(of: $0.subject.definition, in: drafts[$0.project]) }[0]
      selections[owner.project].unusedFragments?.insert(place)
    }
  }

  /// What each project has found, grouped by where it is written, in order.
  private func claims<Subject>(_ subjects: (ProjectDraft) -> [(Place, Subject)]) -> [[Claim<Subject>]] {
    var positions: [Place: Int] = [:]
    var groups: [[Claim<Subject>]] = []
    for (project, draft) in drafts.enumerated() {
      for (place, subject) in subjects(draft) {
        if positions[place] == nil {
          positions[place] = groups.count
          groups.append([])
        }
        groups[positions[place, default: 0]].append(Claim(project: project, subject: subject))
      }
    }
    return groups
  }

  private mutating func settle(operation claims: [Claim<AppOperation>]) {
    var owners = claims.filter { admits($0.subject, to: drafts[$0.project]) }
    let atHome = owners.filter { isAtHome($0.subject.operation, in: drafts[$0.project]) }
    if !atHome.isEmpty { owners = atHome }
    if Set(owners.map(\.project)).count > 1 {
      // One that was valid stays with a project whose schema has broken it, though another's would take it.
      let valid = owners.filter { isValid($0.subject, in: drafts[$0.project]) }
      owners =
        valid.isEmpty
        ? [owners.best { rank(of: $0.subject, in: drafts[$0.project]) }[0]]
        : valid.best {
          drafts[$0.project].configuration.nearness(of: $0.subject.operation.definition.location.source.path)
        }
    }
    for claim in claims where !owners.contains(where: { $0.project == claim.project }) {
      selections[claim.project].foreignOperations.insert(claim.subject.place)
      if owners.isEmpty { selections[claim.project].skippedStrings.append(claim.subject) }
    }
  }

  /// Then it is the project's however well another's schema takes it, or a fault in it would pass.
  private func isAtHome(_ operation: ResolvedOperation, in draft: ProjectDraft) -> Bool {
    draft.configuration.isHome(to: operation.definition.location.source.path)
      && draft.anySchema { operation.rootsKnown(to: $0) > 0 }
  }

  private func admits(_ app: AppOperation, to draft: ProjectDraft) -> Bool {
    guard app.text.isTest || app.text.mayBeProse, app.uncheckedReason == nil else { return true }
    let needed = app.text.mayBeProse ? app.operation.rootFields.count / 2 + 1 : 1
    return draft.anySchema { app.operation.rootsKnown(to: $0) >= needed }
  }

  private func isValid(_ app: AppOperation, in draft: ProjectDraft) -> Bool {
    draft.anySchema { errors(of: app, in: $0, draft) == 0 }
  }

  private func errors(of app: AppOperation, in schema: Schema, _ draft: ProjectDraft) -> Int {
    OperationValidator(schema: schema, conventions: draft.configuration.conventions).validate(app.operation).count {
      $0.isError && $0.location?.bytes.drop { !$0.continuesName }.starts(with: Hole.name.utf8) != true
        && $0.code != .unusedVariable
    }
  }

  private func rank(of app: AppOperation, in draft: ProjectDraft) -> Rank {
    let schema = draft.built.schema
    let collector = UsageCollector(schema: schema)
    collector.add(app.operation)
    let fields = collector.usage.keys.count { if case .member = $0 { true } else { false } }
    let nearness = draft.configuration.nearness(of: app.operation.definition.location.source.path)
    return [app.operation.rootsKnown(to: schema), fields, nearness, -errors(of: app, in: schema, draft)]
  }

  private func rank(of fragment: FragmentDefinition, in draft: ProjectDraft) -> Rank {
    let validator = OperationValidator(schema: draft.built.schema, conventions: draft.configuration.conventions)
    return [
      (draft.built.schema[fragment.typeCondition.name] != nil).score,
      -validator.validate(unused: [fragment], resolve: draft.catalog.fragment).count,
      draft.configuration.nearness(of: fragment.location.source.path),
    ]
  }
}

extension ResolvedOperation {
  /// How many of its root fields the schema has.
  package func rootsKnown(to schema: Schema) -> Int {
    guard let root = schema.composite(schema.rootName(definition.kind)) else { return 0 }
    return rootFields.count { schema.field($0.name, of: root) != nil }
  }
}
