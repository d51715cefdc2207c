import ContractBase
import GraphQLSyntax

/// No input object requires itself, no default is made of itself (spec 3.10), and no directive uses itself (3.13).
enum TypeSystemCycles {
  private struct Graph {
    var nodes: [Coordinate] = []
    var edges: [[(target: Int, location: Location)]] = []
    private var positions: [Coordinate: Int] = [:]

    mutating func link(_ from: Coordinate, to: Coordinate, at location: Location) {
      let (from, to) = (position(of: from), position(of: to))
      edges[from].append((to, location))
    }

    private mutating func position(of node: Coordinate) -> Int {
      if let known = positions[node] { return known }
      positions[node] = nodes.count
      nodes.append(node)
      edges.append([])
      return nodes.count - 1
    }
  }

  static func check(in context: inout RuleContext) {
    let schema = context.schema
    var (required, defaults) = (Graph(), Graph())
    for type in schema.types where type.kind == .input {
      for field in type.members {
        guard let target = schema[field.type.name], target.kind == .input else { continue }
        if field.type.isNonNull, !field.type.isList {
          required.link(Coordinate(type.name), to: Coordinate(target.name), at: field.location)
        }
        guard let value = field.defaultValue else { continue }
        for used in defaultsUsed(by: value, of: target, in: schema) {
          defaults.link(Coordinate(type.name, field.name), to: used, at: field.location)
        }
      }
    }
    forEachCycle(in: required.edges) { cycle, location in
      let message = "\(required.nodes[cycle[cycle.startIndex]]) requires itself, so no value of it can be written"
      context.report(.inputCycle, at: location, message)
    }
    forEachCycle(in: defaults.edges) { cycle, location in
      context.report(
        .inputCycle, at: location, "the default of \(defaults.nodes[cycle[cycle.startIndex]]) is made of itself")
    }
    for directive in schema.directives where usesItself(directive, in: schema) {
      context.report(
        .directiveCycle, at: directive.location, "the definition of @\(directive.name) leads back to a use of it")
    }
  }

  /// The input fields whose own defaults fill what `value` leaves out.
  private static func defaultsUsed(by value: Value, of type: NamedType, in schema: Schema) -> [Coordinate] {
    if let items = value.items { return items.flatMap { defaultsUsed(by: $0, of: type, in: schema) } }
    guard let members = value.members else { return [] }
    return type.members.flatMap { field -> [Coordinate] in
      guard let target = schema[field.type.name], target.kind == .input else { return [] }
      if let given = members[field.name] { return defaultsUsed(by: given, of: target, in: schema) }
      return field.defaultValue == nil ? [] : [Coordinate(type.name, field.name)]
    }
  }

  private static func usesItself(_ directive: DirectiveDefinition, in schema: Schema) -> Bool {
    var (members, types, uses, next) = (directive.arguments, NameIndex(), NameIndex(), 0)
    for use in directive.directives { uses.add(use.name) }
    while !uses.contains(directive.name) {
      if next < uses.count {
        let used = schema.directive(uses.names[next])
        next += 1
        members += used?.arguments ?? []
        for use in used?.directives ?? [] { uses.add(use.name) }
        continue
      }
      guard let member = members.popLast() else { return false }
      for use in member.directives { uses.add(use.name) }
      if types.add(member.type.name) == nil, let type = schema[member.type.name], type.kind.isInput {
        for use in type.definition.directives { uses.add(use.name) }
        members += type.members
      }
    }
    return true
  }
}
