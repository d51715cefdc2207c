import GraphQLSyntax

/// Makes plausible values for scalars, enums and inputs. The same question always gets the same answer.
package struct SampleValues: Sendable {
  package let schema: Schema
  package let dialect: Dialect

  package init(schema: Schema, dialect: Dialect) {
    self.schema = schema
    self.dialect = dialect
  }

  /// The least value that an argument or a variable of this type accepts.
  package func input(_ type: TypeReference, named name: Name) -> Value {
    var budget = 10_000
    return input(type, named: name, depth: 0, budget: &budget)
  }

  private func input(_ type: TypeReference, named name: Name, depth: Int, budget: inout Int) -> Value {
    budget -= 1
    guard let named = schema[type.name], depth < 32, budget > 0 else { return Value(type.isList ? .list([]) : .null) }
    if let item = type.item {
      return Value(
        named.kind == .input && depth > 2 ? [] : [input(item, named: name, depth: depth + 1, budget: &budget)])
    }
    guard named.kind == .input else { return leaf(named, named: name) }
    let simplest = named.members.first { schema[$0.type.name]?.kind.isLeaf == true } ?? named.members.first
    let fields = named.isOneOf ? simplest.map { [$0] } ?? [] : named.members.filter(\.isRequired)
    return Value(
      .object(fields.map { .init($0.name, input($0.type, named: $0.name, depth: depth + 1, budget: &budget)) }))
  }

  /// An input with sample values added along `path`, of input fields and indices, as far as its type has that path.
  package func input(_ value: Value, of type: TypeReference, reaching path: ArraySlice<String>) -> Value {
    guard let step = path.first else { return value }
    if let item = type.item, var items = value.items, let index = Int(step), (0..<100).contains(index) {
      while items.count <= index { items.append(input(item, named: item.name)) }
      items[index] = input(items[index], of: item, reaching: path.dropFirst())
      return Value(.list(items), value.span)
    }
    guard let named = schema[type.name], named.kind == .input else { return value }
    guard !type.isList, let field = named[Name(step)], var members = value.members else { return value }
    if members[field.name] == nil { members.append(Value.Member(field.name, input(field.type, named: field.name))) }
    for index in members.indices where members[index].key == field.name {
      members[index].value = input(members[index].value, of: field.type, reaching: path.dropFirst())
    }
    return Value(.object(members), value.span)
  }

  /// A value of a scalar or an enum for a field called `name`. Another `serial` gives another value where it matters.
  package func leaf(_ type: NamedType, named name: Name, serial: Int = 1) -> Value {
    if type.kind == .enumeration {
      return (type.members.first { !$0.isDeprecated } ?? type.members.first).map { Value($0.name.description) }
        ?? Value(.null)
    }
    if type.name == .id { return Value(String(serial)) }
    switch dialect.scalars[type.name] ?? likelyFormat(of: type.name, field: name) {
    case .int: return Value(serial)
    case .float: return Value(.number("1.5"))
    case .boolean: return Value(.boolean(!name.description.hasPrefix("has")))
    case .object: return Value(.object([]))
    case .date: return Value("2025-01-31")
    case .dateTime: return Value("2025-01-31T09:30:00Z")
    case .uri: return Value("https://example.com/\(serial)")
    case .uuid: return Value("00000000-0000-4000-8000-" + String(1_000_000_000_000 + serial).dropFirst())
    case .pattern(let pattern, _): return Value(PatternSample.text(matching: pattern))
    case .string:
      return Value(name.description.lowercased().hasSuffix("email") ? "user\(serial)@example.com" : "\(name) \(serial)")
    }
  }

  /// A guess from the scalar's name or, for a `String`, the field's.
  private func likelyFormat(of scalar: Name, field: Name) -> ScalarFormat {
    if scalar == .string {
      let field = field.description
      return field.hasSuffix("At") ? .dateTime : field.lowercased().hasSuffix("url") ? .uri : .string
    }
    let name = Array(scalar.description.lowercased().utf8)
    if ["int", "bigint", "long", "int32", "int64", "positiveint", "awstimestamp"].contains(name.text) { return .int }
    let clues: KeyValuePairs<String, ScalarFormat> = [
      "float": .float, "boolean": .boolean, "datetime": .dateTime, "timestamp": .dateTime, "date": .date, "url": .uri,
      "uri": .uri, "uuid": .uuid, "json": .object,
    ]
    return clues.first { name.offset(of: Array($0.key.utf8)) != nil }?.value ?? .string
  }
}
