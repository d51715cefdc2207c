import ContractBase
import ContractThreads
import GraphQLSyntax
import GraphQLTypes
import SchemaChanges

/// Releases that are checked as one, since what they know of the schema doesn't disagree. An operation that several
/// of them have is then checked once.
struct ReleaseGroup: Sendable {
  /// An operation, and the positions of the releases that have it.
  struct Member: Sendable {
    let read: @Sendable () throws -> ShippedOperation
    var releases: [Int]
  }

  /// The schema, or the part of it, that they were made for.
  let schema: Schema
  /// For an ordinary lock, which says itself what is used, and that release's position.
  private(set) var lock: (uses: SchemaLock, release: Int)?
  let members: [Member]

  /// Each lock joins the group of the one before it, if it can. They must have been read together.
  static func groups(of releases: [Release]) throws -> [ReleaseGroup] {
    var groups: [ReleaseGroup] = []
    var sealed: [(position: Int, lock: ReleaseLock)] = []
    for (position, release) in releases.enumerated() {
      func members(_ operations: [ShippedOperation]) -> [Member] {
        operations.map { operation in Member(read: { operation }, releases: [position]) }
      }
      switch release.content {
      case .sealed(let lock): sealed.append((position, lock))
      case .uses(let lock, let operations):
        groups.append(ReleaseGroup(schema: lock.schema, lock: (lock, position), members: members(operations)))
      case .unreleased(let schemas, let operations):
        groups += schemas.map { ReleaseGroup(schema: $0, members: members(operations)) }
      }
    }
    let table = try FactTable(sealed.map(\.lock))
    var drafts: [Draft] = []
    for (position, lock) in sealed {
      // Another release's facts might make an invalid operation seem to have been valid.
      let isApart = lock.invalidCount > 0
      if isApart || drafts.last?.accepts(lock.facts, in: table) != true {
        drafts.append(Draft(isOpen: !isApart, table: table))
      }
      drafts[drafts.count - 1].add(lock, at: position, in: table)
    }
    return groups
      + drafts.concurrentMap { draft in
        let documents = draft.factsByTopic.compactMap { $0.flatMap { table.documents[$0] } }
        return ReleaseGroup(schema: SchemaFacts.schema(of: documents), members: draft.members)
      }
  }

  private struct Draft: Sendable {
    let isOpen: Bool
    private(set) var factsByTopic: [Int?]
    private(set) var members: [Member] = []
    private var positions: [ReleaseLock.Entry: Int] = [:]

    init(isOpen: Bool, table: FactTable) {
      self.isOpen = isOpen
      factsByTopic = Array(repeating: nil, count: table.topicCount)
    }

    func accepts(_ facts: [Int], in table: FactTable) -> Bool {
      isOpen && facts.allSatisfy { factsByTopic[table.topics[$0]] ?? $0 == $0 }
    }

    mutating func add(_ lock: ReleaseLock, at release: Int, in table: FactTable) {
      for fact in lock.facts { factsByTopic[table.topics[fact]] = fact }
      for entry in lock.entries {
        if let known = positions[entry] {
          members[known].releases.append(release)
        } else {
          positions[entry] = members.count
          members.append(
            Member(read: { [texts = table.texts] in try entry.operation(among: texts) }, releases: [release]))
        }
      }
    }
  }
}

/// The distinct facts of some locks, parsed. Each list is by the numbers of the lines.
private struct FactTable: Sendable {
  let texts: [Source]
  private(set) var documents: [Document?]
  /// The number of what each is about.
  private(set) var topics: [Int]
  private(set) var topicCount = 0

  init(_ locks: [ReleaseLock]) throws {
    let texts = locks.first?.lines.texts ?? []
    self.texts = texts
    documents = Array(repeating: nil, count: texts.count)
    topics = Array(repeating: 0, count: texts.count)
    var isFact = [Bool](repeating: false, count: texts.count)
    for lock in locks { for fact in lock.facts { isFact[fact] = true } }
    let parsed = texts.indices.filter { isFact[$0] }.chunks(of: 256).concurrentMap { chunk in
      Result {
        try chunk.map { fact in try (fact, Parser.parse(texts[fact])) }.map { ($0, $1, SchemaFacts.topic(of: $1)) }
      }
    }
    var numbers: [String: Int] = [:]
    for (fact, document, topic) in try parsed.flatMap({ try $0.get() }) {
      documents[fact] = document
      topics[fact] = numbers[topic] ?? numbers.count
      numbers[topic] = topics[fact]
    }
    topicCount = numbers.count
  }
}
