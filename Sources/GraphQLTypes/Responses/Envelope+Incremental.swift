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
      if let patched = data.flatMap({ Self.applying(content, at: steps[...], to: $0) }) {
        data = patched
      } else if !content.isNull || patch[.errors] == nil {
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

  /// Nil if the path leads to nothing that the content can join.
  private static func applying(_ content: Value, at path: ArraySlice<Value>, to value: Value) -> Value? {
    guard let step = path.first else { return merging(content, into: value, appendsItems: true) }
    if var items = value.items, let index = step.integer {
      // The older form of `@stream` gives the index of its first item.
      if path.count == 1, index == items.count, let added = content.items {
        return Value(.list(items + added), value.span)
      }
      guard items.indices.contains(index), let item = applying(content, at: path.dropFirst(), to: items[index]) else {
        return nil
      }
      items[index] = item
      return Value(.list(items), value.span)
    }
    guard var members = value.members, let index = members.firstIndex(where: { $0.key.description == step.string }),
      let inner = applying(content, at: path.dropFirst(), to: members[index].value)
    else { return nil }
    members[index].value = inner
    return Value(.object(members), value.span)
  }

  private static func merging(_ content: Value, into value: Value, appendsItems: Bool = false) -> Value? {
    if let items = value.items, let added = content.items {
      guard !appendsItems else { return Value(.list(items + added), value.span) }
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
