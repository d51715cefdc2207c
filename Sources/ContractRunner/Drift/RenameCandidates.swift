import ContractBase
import GraphQLSyntax
import GraphQLTypes

/// The members that a type has gained, among which a removed one's new name may be.
struct RenameCandidates: Sendable {
  private let all: SuggestionIndex
  private let byType: [String: (names: [Name], index: SuggestionIndex)]
  private let hints = Locked<[Name: String]>([:])

  init(to after: NamedType, since before: NamedType) {
    let added = after.members.filter { before[$0.name] == nil }
    all = SuggestionIndex(ofMembers: added.map(\.name))
    byType = Dictionary(grouping: added, by: \.type.description).mapValues {
      ($0.map(\.name), SuggestionIndex(ofMembers: $0.map(\.name)))
    }
  }

  /// What it was probably renamed to, preferring those of the same type.
  func hint(forRemoved member: MemberDefinition) -> String {
    if let known = hints.withLock({ $0[member.name] }) { return known }
    let alike = byType[member.type.description]
    var hint = alike?.index.hint(for: member.name) ?? ""
    if hint.isEmpty { hint = all.hint(for: member.name) }
    if hint.isEmpty, let alike, alike.names.count <= 4 { hint = "; was it renamed to \(listed(alike.names))?" }
    hints.withLock { $0[member.name] = hint }
    return hint
  }
}
