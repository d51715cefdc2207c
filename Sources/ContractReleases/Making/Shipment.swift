import ContractBase
import ContractCore
import ContractEngine
import ContractLoading
import ContractThreads
import GraphQLSyntax
import GraphQLTypes
import ProjectDoubts
import SchemaChanges
import SwiftModels

/// All that a project would ship: what it sends, and what reads the replies.
package struct Shipment: Sendable {
  /// One operation, or the fields of one stub's body.
  struct Item: Hashable, Sendable {
    let text: String?
    /// JSON
    let details: String?
  }

  /// The errors for what couldn't be read, so that it is missing here.
  package private(set) var unread: [Finding]
  /// The errors of the operations that the schema rejects.
  package private(set) var errors: [Finding] = []
  package private(set) var invalidNames: [String] = []
  /// Each once.
  private(set) var items: [Item] = []
  private let schema: Schema
  private let later: Schema?
  private let hasOwnSchema: Bool
  private var hasModels = false

  package var isEmpty: Bool { items.isEmpty }
  package var operationCount: Int { items.count }

  /// Unless `hasOwnSchema`, the schema may be newer than the code, so that an invalid operation may once have worked.
  /// Where the schema is a lock that may have been stale, a `later` one has the rest.
  package init(_ workspace: Workspace, models: ProjectModels, hasOwnSchema: Bool, later: Schema? = nil) {
    self.later = later
    self.hasOwnSchema = hasOwnSchema
    let project = workspace.project
    schema = project.schema
    let stubs = workspace.mapContracts { Self.items(of: $0, in: project) }
    let unseen = project.rules.judge(workspace.doubts() + workspace.unreadSources).errors
    unread = unseen + stubs.faults + project.operationFileFindings.errors(about: .file)
    let sent = project.sentOperations.flatMap { app in
      ([app] + (models[app.operation]?.staleCopies ?? [])).map { (app: $0, source: app.operation) }
    }
    let described = sent.concurrentMap { app, source in
      let stored = models.stored(of: source)
      let errors = project.findings(of: app).errors
      let faults = errors.filter { $0.code != .unreadSource }
      let details = Value(object: [
        // `ReleaseLock` looks for this key first.
        "invalid": faults.isEmpty || !hasOwnSchema ? nil : Value(Set(faults.map(\.faultKey)).sorted().map(Value.init)),
        "open": faults.isEmpty || hasOwnSchema ? nil : Value(Set(faults.map(\.faultKey)).sorted().map(Value.init)),
        "otherReaders": .flag(!stored.isEmpty && models[source]?.areSoleReaders == false),
        "models": stored.isEmpty ? nil : Value(stored),
      ])
      let text = app.operation.line(
        in: project, addingTypenames: models[source]?.expectTypenames == true && !app.isSentAsWritten)
      return (
        item: Item(text: text, details: details.members?.isEmpty == true ? nil : details.json), errors: errors,
        hasModels: !stored.isEmpty
      )
    }
    for (each, result) in zip(sent, described) {
      unread += result.errors.filter { $0.code == .unreadSource }
      errors += result.errors.filter { $0.code != .unreadSource }
      if result.errors.contains(where: { $0.code != .unreadSource }) { invalidNames.append(each.app.operation.title) }
      hasModels = hasModels || result.hasModels
    }
    unread = unread.map(\.resolved).distinct
    invalidNames = Set(invalidNames).sorted()
    items = Set(described.map(\.item) + stubs.outputs.joined()).sorted {
      ($0.text ?? "", $0.details ?? "") < ($1.text ?? "", $1.details ?? "")
    }
  }

  /// What a contract shows of an operation that the project doesn't have.
  private static func items(of checked: CheckedContract, in project: Project) -> [Item] {
    guard checked.contract.uncheckedReason == nil, checked.contract.objects == nil else { return [] }
    let texts = checked.unknownOperations.map { Item(text: $0.line(in: project), details: nil) }
    guard checked.level != .operation else { return texts }
    let fields = checked.usage(of: project.schema, conventions: project.settings.conventions).keys.compactMap { use in
      if case .unknownArguments(let field) = use { field.description } else { nil }
    }
    let details = Value(object: [
      "stub": Value(checked.contract.name), "fields": Value(fields.sorted().map(Value.init)),
    ])
    return texts + (fields.isEmpty ? [] : [Item(text: nil, details: details.json)])
  }

  func operations() throws -> [ShippedOperation] {
    try items.map { item in
      try ShippedOperation(
        text: item.text.map { Source(path: "", text: $0) }, details: item.details.map { Source(path: "", text: $0) })
    }
  }

  /// The text of its lock. Each line goes through `redact`, and `unread` says what is missing.
  package func lockText(unread: [String], redact: (String) -> String) throws -> String {
    let shipped = try operations()
    var topics: Set<String> = []
    let facts = try [schema, later].compactMap { $0 }.flatMap { schema in
      let uses = shipped.concurrentMap { Array($0.usage(of: schema).keys) }
      return SchemaFacts.lines(for: Set(uses.joined()), of: schema, forModels: hasModels)
    }.filter {
      try later == nil || topics.insert(SchemaFacts.topic(of: Parser.parse(Source(path: "", text: $0)))).inserted
    }
    func line(_ keyword: LockLines.Keyword, _ json: String) -> String { "\(keyword.rawValue) \(json)" }
    let operations = items.flatMap { item in
      [item.text, item.details.map { line(item.text == nil ? .stub : .with, $0) }].compactMap { $0 }
    }
    let head = [
      SchemaLock.Format.release.firstLine,
      "# What one release needs of the schema. Commit it, and never edit it; to retire the release, delete it.",
    ]
    let gaps = (hasOwnSchema ? [] : [LockLines.Keyword.late.rawValue]) + unread.map { line(.unread, Value($0).json) }
    let sections = [head, gaps, facts, operations].filter { !$0.isEmpty }
    return SealedText.text(of: sections.joined(separator: [""]).map(redact))
  }
}
