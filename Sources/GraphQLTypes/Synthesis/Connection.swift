import ContractBase
import GraphQLSyntax

/// A type in the form of Relay's connections: one list, as `nodes` or `edges` or both, and facts about its page.
struct Connection {
  /// What is to be said of one page.
  struct Page {
    var given: [Value.Member]
    var known: [Value.Member]
  }

  /// One entry of the list, as far as it is given.
  private struct Item {
    var node: Value?
    var edge: Value?
  }

  private let type: NamedType
  private let edge: NamedType?
  private let schema: Schema
  let hasNodes: Bool

  init?(_ type: NamedType, in schema: Schema) {
    guard type.kind == .object else { return nil }
    edge = type[.edges].flatMap { $0.type.isList ? schema[$0.type.name] : nil }.flatMap { $0[.node] == nil ? nil : $0 }
    hasNodes = type[.nodes]?.type.isList == true
    guard edge != nil || (hasNodes && type[.pageInfo] != nil) else { return nil }
    self.type = type
    self.schema = schema
  }

  /// A list of nodes, as the connection that holds them. Nil for any other value.
  func spelledOut(_ value: Value) -> Value? {
    guard let items = value.items else { return nil }
    func object(_ key: Name, _ inner: Value) -> Value {
      Value(.object([Value.Member(key, inner, keySpan: inner.span)]), inner.span)
    }
    return hasNodes ? object(.nodes, value) : object(.edges, Value(.list(items.map { object(.node, $0) }), value.span))
  }

  /// The stub's list is the page itself. An object's is paged by `arguments`. With neither, the page is made up.
  ///
  /// The keys of `given` are the names of fields. `leaf` makes up a value at some steps from the connection, or with
  /// `isFixed`, at steps that stand alone.
  func page(
    given: [Value.Member], known: [Value.Member], arguments: FieldArguments, conventions: Conventions,
    leaf: (NamedType, [PathStep], _ isFixed: Bool) -> Value
  ) throws -> Page {
    let info = type[.pageInfo].flatMap { schema[$0.type.name] }
    let cursorType = (edge?[.cursor] ?? info?[.endCursor] ?? info?[.startCursor]).flatMap { schema[$0.type.name] }
    func cursor(_ item: Item, at index: Int, isFixed: Bool) -> Value? {
      item.edge?[.cursor] ?? cursorType.map { leaf($0, [.key(.edges), .index(index), .key(.cursor)], isFixed) }
    }
    let (after, before) = (arguments.cursor("after"), arguments.cursor("before"))
    let (first, last) = (arguments.count("first"), arguments.count("last"))
    let goesOn = given[.pageInfo]?[.hasNextPage]?.boolean == true
    var page = Page(given: given, known: [])
    var items: [Item]
    var cursors: [Value?]
    var total: Int
    var more = (before: after != nil, after: before != nil)
    if let own = Self.items(in: given) {
      items = own
      page.given = given.adding(lists(of: own))
      more.after = false
      total = own.count + (after != nil).score + goesOn.score
      cursors = items.enumerated().map { cursor($1, at: $0, isFixed: false) }
      items = own.map { _ in Item() }
    } else if let all = Self.items(in: known)?.prefix(max(given[.totalCount]?.integer ?? .max, 0)) {
      cursors = all.enumerated().map { index, item in
        let plain = cursor(item, at: index, isFixed: true)
        let isFree =
          item.edge?[.cursor] == nil && cursorType.map { conventions.accepts(Value("0@0"), asLeaf: $0) } == true
        return item.node?.members?.id.flatMap { isFree ? Value("\(index)@\($0)") : nil } ?? plain
      }
      /// The items that a cursor stands for: one, or none if that has left the list since.
      func position(of wanted: Value, as name: String) throws -> Range<Int> {
        if let found = cursors.firstIndex(where: { $0?.isEquivalent(to: wanted) == true }) { return found..<found + 1 }
        guard let parts = wanted.string?.split(separator: "@", maxSplits: 1), parts.count == 2,
          let former = UInt32(parts[0]).map({ min(Int($0), all.count) })
        else {
          let message = "the request's \(name) is \(wanted.summary), which is no cursor of this \(type.name)"
          throw Finding(.invalidRequest, message, at: nil)
        }
        return all.firstIndex { $0.node?.members?.id == String(parts[1]) }.map { $0..<$0 + 1 } ?? former..<former
      }
      let start = try after.map { try position(of: $0, as: "after").upperBound } ?? 0
      let end = try before.map { try position(of: $0, as: "before").lowerBound } ?? all.count
      let range = (start..<max(start, end)).dropFirst(arguments.offset).prefix(first ?? arguments.limit ?? .max)
        .suffix(last ?? .max)
      (items, cursors, total) = (Array(all[range]), Array(cursors[range]), all.count)
      more = (range.lowerBound > 0, range.upperBound < all.count)
    } else {
      total = (given[.totalCount] ?? known[.totalCount])?.integer ?? 2 + goesOn.score
      items = Array(repeating: Item(), count: max(0, min(total, 2, first ?? arguments.limit ?? last ?? 2)))
      cursors = items.enumerated().map { cursor($1, at: $0, isFixed: false) }
      if after != nil || before != nil {
        total = max(total, items.count + 1)
      } else if items.count < min(total, 2) {
        more = (first == nil, first != nil)
      }
    }
    if Self.items(in: known) == nil || Self.items(in: given) != nil, !cursors.isEmpty {
      for (key, index) in [(Name.startCursor, 0), (.endCursor, cursors.count - 1)] {
        if let own = given[.pageInfo]?[key], !own.isNull { cursors[index] = own }
      }
    }
    for index in items.indices where items[index].edge?.isNull != true {
      let own = cursors[index].map { [Value.Member(.cursor, $0)] } ?? []
      items[index].edge = Value(.object((items[index].edge?.members ?? []).adding(own)))
    }
    let facts = fitting(
      [
        .hasNextPage: Value(.boolean(more.after)), .hasPreviousPage: Value(.boolean(more.before)),
        .startCursor: cursors.first ?? Value(.null), .endCursor: cursors.last ?? Value(.null),
      ], info)
    let pageInfo = Value(.object((known[.pageInfo]?.members ?? []).adding(facts)))
    page.known = (lists(of: items) + [Value.Member(.pageInfo, pageInfo)]).adding(known)
      .adding(fitting([.totalCount: Value(total)], type))
    return page
  }

  /// Those that the type has a field for, and that the field can hold.
  private func fitting(_ values: KeyValuePairs<Name, Value?>, _ type: NamedType?) -> [Value.Member] {
    values.compactMap { key, value in
      guard let value, let field = type?[key]?.type, !field.isList, !(value.isNull && field.isNonNull),
        key != .totalCount || field.name == .int, value.boolean == nil || field.name == .boolean
      else { return nil }
      return Value.Member(key, value)
    }
  }

  private static func items(in members: [Value.Member]) -> [Item]? {
    let (nodes, edges) = (members[.nodes]?.items, members[.edges]?.items)
    guard let count = (edges ?? nodes)?.count, nodes == nil || nodes?.count == count else { return nil }
    return (0..<count).map { Item(node: nodes?[$0] ?? edges?[$0][.node], edge: edges?[$0]) }
  }

  /// The same items under both keys. A null crosses over only where the other may be null too.
  private func lists(of items: [Item]) -> [Value.Member] {
    func node(_ item: Item, as type: TypeReference?) -> Value? {
      item.node?.isNull == true && type?.isNonNull != false ? nil : item.node
    }
    let nodes = items.map { node($0, as: type[.nodes]?.type.item) ?? Value(.object([])) }
    let edges = items.map { item in
      guard let members = (item.edge ?? Value(.object([]))).members else { return item.edge ?? Value(.null) }
      return Value(.object(members.adding(node(item, as: edge?[.node]?.type).map { [Value.Member(.node, $0)] } ?? [])))
    }
    return (hasNodes ? [Value.Member(.nodes, Value(nodes))] : [])
      + (edge == nil ? [] : [Value.Member(.edges, Value(edges))])
  }
}

extension Name {
  static let edges = Name("edges")
  static let node = Name("node")
  static let nodes = Name("nodes")
  static let cursor = Name("cursor")
  static let pageInfo = Name("pageInfo")
  static let totalCount = Name("totalCount")
  fileprivate static let startCursor = Name("startCursor")
  fileprivate static let endCursor = Name("endCursor")
  fileprivate static let hasNextPage = Name("hasNextPage")
  fileprivate static let hasPreviousPage = Name("hasPreviousPage")
}
