import ContractBase
import GraphQLSyntax

/// The spreads of a fragment that meet on one object give it the same arguments.
enum SpreadMerging {
  /// A selection set, and the fragment whose variables are in scope there.
  private typealias Scope = (set: SelectionSet, owner: FragmentDefinition?)

  static func check(_ operation: ResolvedOperation, in context: inout RuleContext) {
    var pending: [[Scope]] = [[(operation.definition.selectionSet, nil)]]
    var (done, reported) = (Set<[ObjectIdentifier]>(), Set<Location>())
    // The limit on merging fields reports a document that has more.
    while done.count < 100_000, var scopes = pending.popLast() {
      guard done.insert(scopes.map { ObjectIdentifier($0.set) }.sorted()).inserted else { continue }
      var firsts: [Name: (spread: FragmentSpread, arguments: [Value.Member])] = [:]
      var (keys, inner) = (NameIndex(), [[Scope]]())
      while let (set, owner) = scopes.popLast() {
        for selection in set.selections {
          switch selection {
          case .field(let field):
            guard let children = field.selectionSet else { continue }
            if let known = keys.add(field.key) {
              inner[known].append((children, owner))
            } else {
              inner.append([(children, owner)])
            }
          case .inline(let inline): scopes.append((inline.selectionSet, owner))
          case .spread(let spread):
            let arguments = qualified(spread.arguments, by: owner)
            guard let first = firsts[spread.name] else {
              firsts[spread.name] = (spread, arguments)
              if let fragment = operation.fragments[spread.name] { scopes.append((fragment.selectionSet, fragment)) }
              continue
            }
            guard !first.arguments.isEquivalent(to: arguments), reported.insert(spread.location).inserted else {
              continue
            }
            let message = "\(spread.name) is spread twice on one object, with different arguments"
            context.report(.conflictingFields, at: spread.location, naming: spread.name, message)
            context.note("the other spread is here", at: first.spread.location)
          }
        }
      }
      pending += inner
    }
  }

  /// A fragment's own variable is another than any of its name elsewhere.
  private static func qualified(_ members: [Value.Member], by owner: FragmentDefinition?) -> [Value.Member] {
    func qualify(_ value: Value) -> Value {
      if let owner, let name = value.variable, owner.variables.contains(where: { $0.name == name }) {
        return Value(.variable(Name("\(owner.name).\(name)", lifetime: .transient)))
      }
      return value.items.map { Value($0.map(qualify)) } ?? value.members.map {
        Value(.object(qualified($0, by: owner)))
      } ?? value
    }
    return members.map { Value.Member($0.key, qualify($0.value)) }
  }
}
