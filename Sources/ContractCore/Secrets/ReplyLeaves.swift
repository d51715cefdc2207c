import ContractBase
import GraphQLSyntax

/// Goes through the strings and numbers of a reply, and says of each whether its field is a credential.
struct ReplyLeaves {
  private let fragments: FragmentSet
  /// What takes a leaf's place.
  private let change: (Value, _ isCredential: Bool) -> Value
  /// For a key that no operation chose, as inside a JSON scalar.
  private let keeps: (Name) -> Bool

  static func changed(
    _ data: Value, of operation: ResolvedOperation?, keepingKeys keeps: @escaping (Name) -> Bool = { _ in true },
    by change: @escaping (Value, _ isCredential: Bool) -> Value
  ) -> Value {
    ReplyLeaves(fragments: operation?.fragments ?? FragmentSet(), change: change, keeps: keeps)
      .changed(data, selectedBy: operation.map { [$0.definition.selectionSet] } ?? [], isCredential: false)
  }

  private func changed(_ value: Value, selectedBy sets: [SelectionSet], isCredential: Bool) -> Value {
    switch value.kind {
    case .string, .number:
      return change(value, isCredential)
    case .list(let items):
      return Value(items.map { changed($0, selectedBy: sets, isCredential: isCredential) })
    case .object(let members):
      let selected = Dictionary(grouping: fragments.fields(in: sets), by: \.key)
      let kept = members.filter { selected[$0.key] != nil || keeps($0.key) }.map { member in
        let fields = selected[member.key] ?? []
        guard (fields.first?.name ?? member.key) != .typename else { return member }
        // `resetPassword { user { name } }` holds no credential, where all of a JSON scalar called `secrets` is one.
        let isInner =
          (isCredential && sets.isEmpty)
          || ([member.key] + fields.map(\.name)).contains { $0.isCredential(inCredential: isCredential) }
        return Value.Member(
          member.key,
          changed(
            member.value, selectedBy: fields.compactMap(\.selectionSet),
            isCredential: isInner && !member.value.isAmount(named: fields.first?.name ?? member.key)))
      }
      return Value(.object(kept))
    default:
      return value
    }
  }
}
