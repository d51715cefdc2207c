import ContractBase

/// The top level of JSON that has `data` or `errors`, as far as it can be judged with no schema.
struct ReplyOutline {
  enum DataShape {
    case absent, null, hole, object
    case other(summary: String)
  }

  /// Null counts as absent.
  enum ErrorsShape {
    case absent, hole, graphQL, other
  }

  private static let keys = Set(
    ["data", "errors", "extensions", "hasNext", "pending", "incremental", "completed"].map(Name.init))
  private static let errorKeys = Set(["message", "locations", "path", "extensions"].map(Name.init))
  /// Those of JSON:API, of RFC 9457 and of forms.
  private static let restErrorKeys = Set(["status", "title", "detail", "source", "field", "param"].map(Name.init))

  let root: Value

  /// The keys of `data` that can tell an operation.
  var rootKeys: [Name] { root[.data]?.members?.map(\.key).filter { $0 != .typename && !$0.isHole } ?? [] }
  var hasHoleForRootKey: Bool { root[.data]?.members?.contains(where: \.key.isHole) == true }
  /// Whether it has a key that no GraphQL server puts beside `data`.
  var hasOtherKeys: Bool { root.members?.contains { !Self.keys.contains($0.key) && !$0.key.isHole } == true }

  var data: DataShape {
    guard let data = root[.data] else { return .absent }
    if data.isNull { return .null }
    if data.isHole { return .hole }
    return data.members == nil ? .other(summary: data.summary) : .object
  }

  var errors: ErrorsShape {
    guard let errors = root[.errors], !errors.isNull else { return .absent }
    if errors.isHole { return .hole }
    guard let items = errors.items, items.allSatisfy({ $0.members != nil || $0.isHole }) else { return .other }
    let keys = Set(items.flatMap { $0.members ?? [] }.map(\.key))
    let seemsREST = !keys.isDisjoint(with: Self.restErrorKeys) || items.contains { $0["code"]?.number != nil }
    return seemsREST && keys.isDisjoint(with: Self.errorKeys) ? .other : .graphQL
  }
}
