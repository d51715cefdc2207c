import ContractBase
import GraphQLSyntax

/// The keys of a reply to `@defer` or `@stream`, in both forms: patches with a `path`, and those with an `id`.
extension Envelope {
  /// Checks those keys, and returns the data with the patches that the reply carries, so that they are checked too.
  mutating func checkIncrementalKeys(beside data: Value?, selectedBy operation: ResolvedOperation?) -> Value? {
    if let hasNext = body.root[.hasNext] { check(hasNext: hasNext, selectedBy: operation) }
    var places: [String: [Value]] = [:]
    for (entry, path) in entries(under: .pending) {
      guard let id = entry["id"]?.string, let steps = entry[.path]?.items else {
        report(entry, path, "\(path.dotted) needs an id, as a string, and a path")
        continue
      }
      places[id] = steps
    }
    for (entry, path) in entries(under: .completed) where entry["id"]?.string.flatMap({ places[$0] }) == nil {
      report(entry, path, "\(path.dotted) needs the id of a pending entry")
    }
    var data = data
    for (patch, path) in entries(under: .incremental) {
      let place = patch[.path]?.items ?? patch["id"]?.string.flatMap { places[$0] }
      guard let place, let content = patch[.data] ?? patch["items"] else {
        report(patch, path, "\(path.dotted) needs data or items, and a path or the id of a pending entry")
        continue
      }
      let steps = place + (patch["subPath"]?.items ?? [])
      if data?.apply(content, at: steps[...]) != true, !content.isNull || patch[.errors] == nil {
        report(
          content, path, "\(path.dotted) is \(content.summary), and data has no such thing at \(Value(steps).json)")
      }
      if let errors = patch[.errors] {
        check(errors: errors, at: path + [.key(.errors)], beside: data, selectedBy: operation)
      }
    }
    return data
  }

  private mutating func check(hasNext: Value, selectedBy operation: ResolvedOperation?) {
    guard let isOpen = hasNext.boolean else {
      return report(hasNext, [.key(.hasNext)], "hasNext is \(hasNext.summary), but must be true or false")
    }
    guard isOpen, let operation, operation.definition.kind != .subscription,
      ServerPart(of: operation).directives.isDisjoint(with: [.defer, .stream])
    else { return }
    report(hasNext, [.key(.hasNext)], "hasNext is true, but \(operation.title) has no @defer or @stream", .warning)
  }

  private mutating func entries(under key: Name) -> [(entry: Value, path: [PathStep])] {
    guard let list = body.root[key] else { return [] }
    guard let items = list.items else {
      report(list, [.key(key)], "\(key) is \(list.summary), but must be a list")
      return []
    }
    return items.enumerated().map { ($1, [.key(key), .index($0)]) }
  }
}

extension Value {
  /// False, with nothing changed, if the path leads to nothing that the content can join.
  ///
  /// Each list and object is taken out while it is changed, or every patch would copy it.
  fileprivate mutating func apply(_ content: Value, at path: ArraySlice<Value>) -> Bool {
    if var items {
      kind = .null
      defer { kind = .list(items) }
      // The older form of `@stream` gives the index of its first item.
      if let added = content.items, path.isEmpty || (path.count == 1 && path.first?.integer == items.count) {
        items += added
        return true
      }
      guard let index = path.first?.integer, items.indices.contains(index) else { return false }
      return items[index].apply(content, at: path.dropFirst())
    }
    guard let step = path.first else {
      guard let merged = Self.merging(content, into: self) else { return false }
      self = merged
      return true
    }
    guard var members, let index = members.firstIndex(where: { step.string.map($0.key.isSpelled) == true }) else {
      return false
    }
    kind = .null
    defer { kind = .object(members) }
    return members[index].value.apply(content, at: path.dropFirst())
  }

  private static func merging(_ content: Value, into value: Value) -> Value? {
    if let items = value.items, let added = content.items {
      return items.count == added.count
        ? Value(.list(zip(added, items).map { merging($0, into: $1) ?? $0 }), value.span) : nil
    }
    guard var members = value.members, let added = content.members else { return nil }
    for member in added {
      // A scalar that comes twice is kept twice, so that both are checked.
      guard let index = members.firstIndex(where: { $0.key == member.key }),
        let merged = merging(member.value, into: members[index].value)
      else {
        members.append(member)
        continue
      }
      members[index].value = merged
    }
    return Value(.object(members), value.span)
  }
}
