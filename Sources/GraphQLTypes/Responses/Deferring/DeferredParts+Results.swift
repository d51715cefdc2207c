import ContractBase

/// The results to send for `body`, whose data this is, in each form. Nil if nothing in it comes later.
extension DeferredParts {
  /// The form of `deferSpec=20220824`, where each patch has its label and its path.
  package func results(of body: Value) -> [Value]? {
    guard !patches.isEmpty else { return nil }
    let errors = errors(of: body)
    return [firstResult(of: body, errors: errors[nil], pending: nil)]
      + patches.enumerated().map { index, patch in
        let entry = Value(object: [
          "label": patch.label, "path": patch.path.value, "data": patch.data, "errors": errors[index].map(Value.init),
        ])
        return Value(object: ["incremental": Value([entry]), "hasNext": hasNext(after: index)])
      }
  }

  /// The form of `incrementalSpec=v0.2`, where what is pending gets an id, and no field is sent twice.
  package func resultsWithIDs(of body: Value) -> [Value]? {
    guard !patches.isEmpty else { return nil }
    let (errors, (ids, pending)) = (errors(of: body), announcements())
    var sent = SentFields()
    sent.add(initial, at: [])
    return [firstResult(of: body, errors: errors[nil], pending: pending[nil])]
      + patches.enumerated().map { index, patch in
        let (id, failures) = (ids[index], errors[index].map(Value.init))
        var isComplete = true
        let entries: [Value]
        if case .item(_, let isLast) = patch.content {
          isComplete = isLast
          sent.add(patch.data, at: patch.path)
          entries = [Value(object: ["id": id, "items": Value([patch.data]), "errors": failures])]
        } else {
          entries = sent.add(patch.data, at: patch.path).enumerated().map { position, new in
            let below = Array(new.path.dropFirst(patch.path.count))
            return Value(object: [
              "id": id, "subPath": below.isEmpty ? nil : below.value, "data": Value(.object(new.members)),
              "errors": position == 0 ? failures : nil,
            ])
          }
        }
        return Value(object: [
          "pending": pending[index].map(Value.init), "incremental": entries.isEmpty ? nil : Value(entries),
          "completed": isComplete ? Value([Value(object: ["id": id])]) : nil, "hasNext": hasNext(after: index),
        ])
      }
  }

  /// The id of each patch, and the `pending` entries by the position of the patch that announces them.
  private func announcements() -> (ids: [Value], pending: [Int?: [Value]]) {
    var (ids, pending, count) = ([Value](), [Int?: [Value]](), 0)
    for patch in patches {
      var path = patch.path
      if case .item(let isFirst, _) = patch.content {
        path.removeLast()
        guard isFirst else {
          ids.append(ids[ids.count - 1])
          continue
        }
      }
      ids.append(Value(String(count)))
      count += 1
      pending[patch.parent, default: []].append(
        Value(object: ["id": ids.last, "path": path.value, "label": patch.label]))
    }
    return (ids, pending)
  }

  private func firstResult(of body: Value, errors: [Value]?, pending: [Value]?) -> Value {
    Value(object: [
      "errors": errors.map(Value.init), "data": initial, "pending": pending.map(Value.init),
      "extensions": body[.extensions], "hasNext": Value(.boolean(true)),
    ])
  }

  private func hasNext(after index: Int) -> Value { Value(.boolean(index + 1 < patches.count)) }
}

/// The paths of the fields that a client has got.
private struct SentFields {
  typealias Addition = (path: [PathStep], members: [Value.Member])

  private var paths: Set<[PathStep]> = []

  /// Returns the fields that are new, with the object that each joins.
  @discardableResult mutating func add(_ value: Value, at path: [PathStep]) -> [Addition] {
    if let items = value.items { return items.enumerated().flatMap { add($1, at: path + [.index($0)]) } }
    var (own, deeper) = ([Value.Member](), [Addition]())
    for member in value.members ?? [] {
      let inner = path + [.key(member.key)]
      let additions = add(member.value, at: inner)
      if paths.insert(inner).inserted { own.append(member) } else { deeper += additions }
    }
    return own.isEmpty ? deeper : [(path, own)] + deeper
  }
}

extension [PathStep] {
  fileprivate var value: Value { Value(map(\.value)) }
}
