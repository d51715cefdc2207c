import GraphQLSyntax
import GraphQLTypes

/// Writes random valid operations on the test schema.
package struct RandomOperation {
  private var random: Seeded
  private let name: String
  private var variables: [String] = []
  private var fragments: [String] = []
  private var aliases = 0

  package static func text(named name: String, seed: Int) -> String {
    var writer = RandomOperation(random: Seeded(seed), name: name)
    let kind: OperationKind = writer.random.chance(20) ? .mutation : .query
    let selections = Fixture.schema.root(kind).map { writer.selections(of: $0, depth: 0) } ?? ""
    let head = writer.variables.isEmpty ? "" : "(\(writer.variables.joined(separator: ", ")))"
    return (["\(kind.rawValue) \(name)\(head) \(selections)"] + writer.fragments).joined(separator: "\n") + "\n"
  }

  private mutating func selections(of type: NamedType, depth: Int) -> String {
    var parts = type.kind.isAbstract || depth > 0 ? ["__typename"] : []
    let allowed = type.members.filter {
      !$0.isDeprecated && (depth < 3 || Fixture.schema.composite($0.type.name) == nil)
    }
    for member in allowed.shuffled(using: &random).prefix(depth == 0 ? 2 : 3) {
      parts.append(field(member, depth: depth))
    }
    for object in type.possibleTypes.names.compactMap({ Fixture.schema[$0] }) where depth < 3 && random.chance(60) {
      let inner = selections(of: object, depth: depth + 1)
      if random.chance(50) {
        parts.append("... on \(object.name) \(inner)")
      } else {
        parts.append("...\(name)Part\(fragments.count)")
        fragments.append("fragment \(name)Part\(fragments.count) on \(object.name) \(inner)")
      }
    }
    return "{ \(parts.joined(separator: " ")) }"
  }

  private mutating func field(_ member: MemberDefinition, depth: Int) -> String {
    var arguments: [String] = []
    for argument in member.arguments where argument.isRequired || random.chance(50) {
      if random.chance(50) {
        arguments.append("\(argument.name): \(literal(argument.type, depth: 0))")
      } else {
        arguments.append("\(argument.name): $v\(variables.count)")
        variables.append("$v\(variables.count): \(argument.type)")
      }
    }
    aliases += 1
    let head =
      "\(member.name)\(aliases): \(member.name)" + (arguments.isEmpty ? "" : "(\(arguments.joined(separator: ", ")))")
    let cached = random.chance(5) ? " @cached(seconds: 5)" : ""
    return head + cached
      + (Fixture.schema.composite(member.type.name).map { " " + selections(of: $0, depth: depth + 1) } ?? "")
  }

  private mutating func literal(_ type: TypeReference, depth: Int) -> String {
    guard let named = Fixture.schema[type.name] else { return "null" }
    if named.kind == .enumeration { return random.pick(named.memberNames).description }
    guard named.kind == .input else { return type.name == .int ? "3" : type.name == .boolean ? "true" : "\"x\"" }
    let fields =
      named.isOneOf
      ? [random.pick(named.members)] : named.members.filter { $0.isRequired || (depth < 2 && random.chance(50)) }
    return "{ \(fields.map { "\($0.name): \(literal($0.type, depth: depth + 1))" }.joined(separator: ", ")) }"
  }
}
