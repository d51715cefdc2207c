import GraphQLContracts
import GraphQLSyntax
import GraphQLTypes

@testable import ContractAuthoring

/// SplitMix64, so that a seed gives the same case everywhere.
struct Seeded: RandomNumberGenerator {
  var state: UInt64

  init(_ seed: Int) { state = UInt64(seed) }

  mutating func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    var mixed = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
    mixed = (mixed ^ mixed >> 27) &* 0x94D0_49BB_1331_11EB
    return mixed ^ mixed >> 31
  }

  mutating func chance(_ percent: UInt64) -> Bool { next() % 100 < percent }
  mutating func pick<Item>(_ items: [Item]) -> Item { items[Int(next() % UInt64(items.count))] }
}

/// Writes random valid operations on the test schema.
struct RandomOperation {
  private var random: Seeded
  private let name: String
  private var variables: [String] = []
  private var fragments: [String] = []
  private var aliases = 0

  static func text(named name: String, seed: Int) -> String {
    var writer = RandomOperation(random: Seeded(seed), name: name)
    let kind: OperationKind = writer.random.chance(20) ? .mutation : .query
    let selections = Fixture.schema.root(kind).map { writer.selections(of: $0, depth: 0) } ?? ""
    let head = writer.variables.isEmpty ? "" : "(\(writer.variables.joined(separator: ", ")))"
    return (["\(kind.rawValue) \(name)\(head) \(selections)"] + writer.fragments).joined(separator: "\n") + "\n"
  }

  static func body(for text: String) throws -> Value {
    let project = Project(schema: Fixture.schema, catalog: .empty, configuration: Configuration())
    return Value(object: ["data": SampleBody.data(for: try Fixture.operation(text), in: project)])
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

/// Plants one fault in a valid body.
struct FaultPlanter {
  private final class Sites: BodyObserver {
    var all: [(path: [PathStep], type: TypeReference, slot: Slot)] = []

    func visit(_ value: Value, as type: TypeReference, in slot: Slot, key: Location, path: [PathStep]) {
      all.append((path, type, slot))
    }
  }

  static let codes: [FindingCode] = [
    .missingField, .unknownField, .unselectedField, .wrongType, .nullValue, .unknownEnumValue, .wrongTypename,
    .placeholderTypename,
  ]

  /// The faulty body and the fault's path; nil if the body has no place for this kind.
  static func plant(_ code: FindingCode, in body: Value, of operation: String, random: inout Seeded) throws -> (
    Value, [PathStep]
  )? {
    let (sites, schema) = (Sites(), Fixture.schema)
    _ = BodyChecker(schema: schema).check(
      try Fixture.json(body.json), against: .operation(try Fixture.operation(operation), variables: []), observer: sites
    )
    func parent(of path: [PathStep]) -> NamedType? {
      sites.all.first { $0.path == path.dropLast() }.flatMap { schema[$0.type.name] }
    }
    let options = sites.all.compactMap { path, type, slot -> (Value?, [PathStep])? in
      let kind = schema[type.name]?.kind
      switch code {
      case .missingField: return path.last == .key(slot.key) && !slot.isTypename ? (nil, path) : nil
      case .unknownField: return slot.isTypename ? (Value(1), path.dropLast() + [.key(Name("zzz"))]) : nil
      case .unselectedField:
        return slot.isTypename && parent(of: path)?.name != Name("Review")
          ? (Value("x"), path.dropLast() + [.key(Name("name"))]) : nil
      case .wrongType:
        return slot.isTypename || [Name("Time"), Name("Upload")].contains(type.name)
          ? nil : (type.name == .boolean ? Value(7) : Value(.boolean(true)), path)
      case .nullValue: return type.isNonNull && !slot.isTypename ? (Value(.null), path) : nil
      case .unknownEnumValue: return kind == .enumeration && !type.isList ? (Value("PHANTOM"), path) : nil
      case .wrongTypename: return slot.isTypename ? (Value("Query"), path) : nil
      default: return slot.isTypename && parent(of: path)?.kind == .object ? (Value("[type]"), path) : nil
      }
    }
    guard !options.isEmpty else { return nil }
    let (value, path) = random.pick(options)
    return (setting(value, at: path[...], in: body), path)
  }

  private static func setting(_ new: Value?, at path: ArraySlice<PathStep>, in value: Value) -> Value {
    switch (path.first, value.kind) {
    case (.index(let index), .list(var items)):
      items[index] = setting(new, at: path.dropFirst(), in: items[index])
      return Value(items)
    case (.key(let key), .object(var members)):
      guard let index = members.firstIndex(where: { $0.key == key }) else {
        return Value(.object(members + [.init(key, new ?? value)]))
      }
      if new == nil, path.count == 1 {
        members.remove(at: index)
      } else {
        members[index].value = setting(new, at: path.dropFirst(), in: members[index].value)
      }
      return Value(.object(members))
    default:
      return new ?? value
    }
  }
}
