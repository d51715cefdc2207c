import ContractBase
import GraphQLSyntax

extension Schema {
  /// What changes whenever `SchemaDiff` would find a change that can break an app. Order, layout, descriptions and
  /// deprecations don't count. Locks store it, so the way in which it is made must stay.
  package var digest: String {
    var sum: UInt64 = 0
    // A sum takes its parts in any order.
    func add(_ fact: String) {
      let hash = Array(fact.utf8).stableHash
      sum &+= (hash ^ hash >> 32) &* 0x9E37_79B9_7F4A_7C15
    }
    func add(_ members: [MemberDefinition], of owner: String) {
      for member in members {
        add("\(owner).\(member.name): \(member.type) = \(member.defaultValue?.literal ?? "")")
        if !member.arguments.isEmpty { add(member.arguments, of: "\(owner).\(member.name)") }
      }
    }
    for root in definition.roots { add("\(root.kind.rawValue): \(root.type.name)") }
    for type in types where !type.isBuiltIn {
      let name = type.name.description
      add("\(type.kind.keyword) \(name)\(type.isOneOf ? " @oneOf" : "")")
      for use in type.definition.interfaces + type.definition.unionMembers { add("\(name) & \(use.name)") }
      if type.kind == .enumeration {
        for value in type.members { add("\(name).\(value.name)") }
        continue
      }
      add(type.members, of: name)
      for field in type.members where type.kind.isComposite {
        for level in type.semanticLevels(of: field) { add("\(name).\(field.name) @semanticNonNull \(level)") }
      }
    }
    for directive in directives where !BuiltIns.isDirective(directive.name) {
      let name = "@\(directive.name)"
      for location in directive.locations { add("\(name) \(directive.isRepeatable) on \(location.rawValue)") }
      add(directive.arguments, of: name)
    }
    return String(sum, radix: 16)
  }
}
