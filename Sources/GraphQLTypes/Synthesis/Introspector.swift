import ContractBase
import GraphQLSyntax

/// Answers an operation that asks only about the schema (specification, section 4).
package struct Introspector {
  /// What one object of the reply describes.
  private enum Subject {
    case root
    case schema
    case type(TypeReference)
    /// A field, an argument, an input field or an enum value.
    case member(MemberDefinition)
    case directive(DirectiveDefinition)
  }

  private enum Answer {
    case leaf(Value?)
    case one(Subject?)
    case many([Subject]?)
  }

  /// Types refer to each other, so a short query can ask for a reply of any size.
  private static var valueLimit: Int { 2_000_000 }

  private let plan: SelectionPlan
  private var values = 0
  private var schema: Schema { plan.schema }

  /// Whether every root field of the operation is one of introspection's.
  package static func answers(_ operation: ResolvedOperation) -> Bool {
    operation.fragments.fields(in: [operation.definition.selectionSet]).allSatisfy {
      BuiltIns.metaFields[$0.name] != nil
    }
  }

  /// The operation must be valid.
  package static func data(for operation: ResolvedOperation, variables: [Value.Member], in schema: Schema) throws
    -> Value
  {
    guard let root = schema.root(operation.definition.kind) else { return Value(.null) }
    var introspector = Introspector(plan: SelectionPlan(schema: schema, operation: operation, variables: variables))
    return try introspector.object(.root, as: root, introspector.plan.rootShape(on: root), depth: 0)
  }

  private mutating func object(_ subject: Subject, as type: NamedType, _ shape: Shape, depth: Int) throws -> Value {
    guard depth < Limits.nesting else { throw Limits.tooDeep(at: nil) }
    let slots = plan.layout(of: shape, on: type).slots
    values += slots.count + 1
    guard values <= Self.valueLimit else {
      throw Finding(.limitExceeded, "this introspection asks for more than \(Self.valueLimit) values", at: nil)
    }
    let members = try slots.map {
      Value.Member($0.key, try $0.isTypename ? Value(type.name.description) : value(of: $0, in: subject, depth: depth))
    }
    return Value(.object(members))
  }

  private mutating func value(of slot: Slot, in subject: Subject, depth: Int) throws -> Value {
    guard let field = slot.field, let type = slot.definition.flatMap({ schema[$0.type.name] }) else {
      return Value(.null)
    }
    switch answer(field, about: subject) {
    case .leaf(let value?): return value
    case .one(let inner?): return try object(inner, as: type, plan.shape(inside: slot), depth: depth + 1)
    case .many(let inner?):
      return Value(try inner.map { try object($0, as: type, plan.shape(inside: slot), depth: depth + 2) })
    default: return Value(.null)
    }
  }

  private func argument(_ name: String, of field: Field) -> Value? {
    field.arguments[Name(name)].flatMap(plan.variables.resolve)
  }

  private func answer(_ field: Field, about subject: Subject) -> Answer {
    switch subject {
    case .root:
      guard let name = argument("name", of: field) else {
        return .one(field.name.isSpelled("__schema") ? .schema : nil)
      }
      return .one(name.string.flatMap(Name.init(known:)).flatMap(named))
    case .schema: return answerAboutSchema(field)
    case .type(let type): return answer(field, aboutType: type)
    case .member(let member): return answer(field, aboutMember: member)
    case .directive(let directive): return answer(field, aboutDirective: directive)
    }
  }

  private func named(_ name: Name) -> Subject? { schema[name] == nil ? nil : .type(TypeReference(name)) }

  private func listing(_ members: [MemberDefinition]?, for field: Field) -> Answer {
    .many(members?.filter { isListed($0.directives, by: field) }.map(Subject.member))
  }

  private func isListed(_ applied: [Directive], by field: Field) -> Bool {
    applied[.deprecated] == nil || argument("includeDeprecated", of: field)?.boolean == true
  }

  private func answerAboutSchema(_ field: Field) -> Answer {
    switch field.name.description {
    case "description": .leaf(schema.definition.description.map { Value($0.text) })
    case "types": .many(schema.typeNames.compactMap(named))
    case "queryType": .one(schema.rootName(.query).flatMap(named))
    case "mutationType": .one(schema.rootName(.mutation).flatMap(named))
    case "subscriptionType": .one(schema.rootName(.subscription).flatMap(named))
    case "directives": .many(schema.directives.filter { isListed($0.directives, by: field) }.map(Subject.directive))
    default: .leaf(nil)
    }
  }

  private func answer(_ field: Field, aboutType reference: TypeReference) -> Answer {
    if let inner = reference.isNonNull ? reference.nullable : reference.item {
      return switch field.name.description {
      case "kind": .leaf(Value(reference.isNonNull ? "NON_NULL" : "LIST"))
      case "ofType": .one(.type(inner))
      default: .leaf(nil)
      }
    }
    guard let type = schema[reference.name] else { return .leaf(nil) }
    let hasFields = type.kind == .object || type.kind == .interface
    return switch field.name.description {
    case "kind": .leaf(Value(type.kind.introspectedName))
    case "name": .leaf(Value(type.name.description))
    case "description": .leaf(type.definition.description.map { Value($0.text) })
    case "specifiedByURL": .leaf(type.definition.directives[.specifiedBy]?.arguments[.url])
    case "isOneOf": .leaf(type.kind == .input ? Value(.boolean(type.isOneOf)) : nil)
    case "fields": listing(hasFields ? type.members : nil, for: field)
    case "enumValues": listing(type.kind == .enumeration ? type.members : nil, for: field)
    case "inputFields": listing(type.kind == .input ? type.members : nil, for: field)
    case "interfaces": .many(hasFields ? type.definition.interfaces.map(\.name).compactMap(named) : nil)
    case "possibleTypes":
      .many(
        type.kind.isAbstract
          ? (type.kind == .union ? type.definition.unionMembers.map(\.name) : type.objectTypes).compactMap(named) : nil)
    default: .leaf(nil)
    }
  }

  private func answer(_ field: Field, aboutMember member: MemberDefinition) -> Answer {
    switch field.name.description {
    case "name": .leaf(Value(member.name.description))
    case "description": .leaf(member.description.map { Value($0.text) })
    case "args": listing(member.arguments, for: field)
    case "type": .one(.type(member.type))
    case "defaultValue": .leaf(member.defaultValue.map { Value($0.literal) })
    default: answer(field, aboutDeprecationIn: member.directives)
    }
  }

  private func answer(_ field: Field, aboutDeprecationIn applied: [Directive]) -> Answer {
    let isDeprecated = applied[.deprecated] != nil
    return switch field.name.description {
    case "isDeprecated": .leaf(Value(.boolean(isDeprecated)))
    case "deprecationReason": .leaf(isDeprecated ? Value(applied.deprecationReason ?? "No longer supported") : nil)
    default: .leaf(nil)
    }
  }

  private func answer(_ field: Field, aboutDirective directive: DirectiveDefinition) -> Answer {
    switch field.name.description {
    case "name": .leaf(Value(directive.name.description))
    case "description": .leaf(directive.description.map { Value($0.text) })
    case "isRepeatable": .leaf(Value(.boolean(directive.isRepeatable)))
    case "locations": .leaf(Value(directive.locations.map { Value($0.rawValue) }))
    case "args": listing(directive.arguments, for: field)
    default: answer(field, aboutDeprecationIn: directive.directives)
    }
  }
}
