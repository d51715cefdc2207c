import ContractBase
import ContractThreads
import GraphQLSyntax
import GraphQLTypes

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

  /// Each lock joins the group of the one before it, if it can.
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
      case .unreleased(let schema, let operations):
        groups.append(ReleaseGroup(schema: schema, members: members(operations)))
      }
    }
    let table = try FactTable(sealed.map(\.lock))
    var drafts: [Draft] = []
    for ((position, lock), facts) in zip(sealed, table.positions) {
      // Another release's facts might make an invalid operation seem to have been valid.
      let isApart = lock.invalidCount > 0
      if isApart || drafts.last?.accepts(facts, in: table) != true {
        drafts.append(Draft(isOpen: !isApart, table: table))
      }
      drafts[drafts.count - 1].add(lock, at: position, facts: facts, in: table)
    }
    return groups
      + drafts.concurrentMap { draft in
        let documents = draft.factsByTopic.compactMap { $0.map { table.documents[$0] } }
        return ReleaseGroup(schema: SchemaBuilder.build(documents).schema, members: draft.members)
      }
  }

  private struct Draft: Sendable {
    let isOpen: Bool
    private(set) var factsByTopic: [Int?]
    private(set) var members: [Member] = []
    private var positions: [UInt64: Int] = [:]

    init(isOpen: Bool, table: FactTable) {
      self.isOpen = isOpen
      factsByTopic = Array(repeating: nil, count: table.topicCount)
    }

    func accepts(_ facts: [Int], in table: FactTable) -> Bool {
      isOpen && facts.allSatisfy { factsByTopic[table.topics[$0]] ?? $0 == $0 }
    }

    mutating func add(_ lock: ReleaseLock, at release: Int, facts: [Int], in table: FactTable) {
      for fact in facts { factsByTopic[table.topics[fact]] = fact }
      for entry in lock.entries {
        if let known = positions[entry.hash] {
          members[known].releases.append(release)
        } else {
          positions[entry.hash] = members.count
          members.append(Member(read: { try lock.operation(entry) }, releases: [release]))
        }
      }
    }
  }
}

/// The distinct facts of some locks, each parsed once.
private struct FactTable: Sendable {
  private(set) var documents: [Document] = []
  /// For each document, the number of what it is about.
  private(set) var topics: [Int] = []
  private(set) var topicCount = 0
  /// For each lock, the positions of its facts.
  private(set) var positions: [[Int]] = []

  init(_ locks: [ReleaseLock]) throws {
    var known: [UInt64: Int] = [:]
    var texts: [Source] = []
    for lock in locks {
      positions.append(
        lock.facts.map { line in
          if let position = known[line.hash] { return position }
          known[line.hash] = texts.count
          texts.append(lock.text.text(of: line))
          return texts.count - 1
        })
    }
    let parsed = texts.chunks(of: 256).concurrentMap { chunk in Result { try chunk.map { try Parser.parse($0) } } }
    documents = try parsed.flatMap { try $0.get() }
    var numbers: [String: Int] = [:]
    for topic in documents.map(SchemaFacts.topic) {
      topics.append(numbers[topic] ?? numbers.count)
      numbers[topic] = topics.last
    }
    topicCount = numbers.count
  }
}
