import ContractBase
import GraphQLSyntax

/// Makes plausible values for scalars, enums and inputs. The same question always gets the same answer.
package struct SampleValues: Sendable {
  package let schema: Schema
  package let conventions: Conventions
  private let styles = Locked<[Key: ScalarStyle]>([:])

  private struct Key: Hashable {
    let type: Name
    let field: Name
  }

  package init(schema: Schema, conventions: Conventions) {
    self.schema = schema
    self.conventions = conventions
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

  /// A value of a scalar or an enum for a field called `name`. It depends on nothing but the path to it from `data`
  /// and, if it is an id, on `salt`.
  package func leaf(_ type: NamedType, named name: Name, at path: [PathStep] = [], salt: UInt64 = 0) -> Value {
    if type.kind == .enumeration {
      return (type.members.first { !$0.isDeprecated } ?? type.members.first).map { Value($0.name.description) }
        ?? Value(.null)
    }
    if let example = conventions.examples[type.name] { return example }
    let key = Key(type: type.name, field: name)
    let style = styles.withLock { styles -> ScalarStyle in
      if let known = styles[key] { return known }
      let style = ScalarStyle(of: type, field: name, conventions: conventions)
      styles[key] = style
      return style
    }
    let value = style.value(named: name, at: path, salt: salt)
    return type.isBuiltIn ? value : conventions.clientScalars[type.name]?.fitted(value) ?? value
  }
}
