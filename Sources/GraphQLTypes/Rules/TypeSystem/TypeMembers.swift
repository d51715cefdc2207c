import ContractBase
import GraphQLSyntax

/// A definition has members, and each has an allowed name, type, default and directives (spec 3.6 to 3.10, and 3.13).
enum TypeMembers {
  static func check(_ type: NamedType, in context: inout RuleContext) {
    checkName(type.name, at: type.location, in: &context)
    DirectiveUses.check(type.definition.directives, at: place(of: type.kind), in: &context)
    if type.kind != .scalar, type.members.isEmpty, type.definition.unionMembers.isEmpty {
      let members = type.kind == .union ? "member" : type.kind == .enumeration ? "value" : "field"
      context.report(.emptyType, at: type.location, "\(type.name) needs at least one \(members)")
    }
    if type.kind == .union { checkUnion(type, in: &context) }
    for member in type.members {
      var coordinate: Coordinate { Coordinate(type.name, member.name) }
      checkName(member.name, at: member.location, in: &context)
      if type.kind == .enumeration {
        DirectiveUses.check(member.directives, at: .enumValue, in: &context)
      } else if type.kind == .input {
        checkInput(member, coordinate, at: .inputFieldDefinition, in: &context)
        if type.isOneOf, member.type.isNonNull || member.defaultValue != nil {
          let message = "\(type.name) is @oneOf, so \(member.name) must be nullable and have no default"
          context.report(.invalidOneOf, at: member.location, message)
        }
      } else {
        checkField(member, coordinate, in: &context)
      }
    }
  }

  static func check(_ directive: DirectiveDefinition, in context: inout RuleContext) {
    checkName(directive.name, at: directive.location, in: &context)
    DirectiveUses.check(directive.directives, at: .directiveDefinition, in: &context)
    checkArguments(directive.arguments, of: Coordinate(directive: directive.name), in: &context)
  }

  private static func place(of kind: TypeKind) -> DirectiveLocation {
    switch kind {
    case .scalar: .scalar
    case .object: .object
    case .interface: .interface
    case .union: .union
    case .enumeration: .enumeration
    case .input: .inputObject
    }
  }

  private static func checkName(_ name: Name, at location: Location, in context: inout RuleContext) {
    guard name.isReserved else { return }
    context.report(.reservedName, at: location, "\(name) starts with __, which is reserved for introspection")
  }

  private static func checkUnion(_ union: NamedType, in context: inout RuleContext) {
    for (use, _) in union.definition.unionMembers.repeats {
      context.report(.invalidUnionMember, at: use.location, "\(union.name) includes \(use.name) twice")
    }
    for use in union.definition.unionMembers {
      guard let kind = context.schema[use.name]?.kind, kind != .object else { continue }
      context.report(
        .invalidUnionMember, at: use.location, "a union holds only object types, but \(use.name) is \(kind.phrase)")
    }
  }

  private static func checkField(_ field: MemberDefinition, _ coordinate: Coordinate, in context: inout RuleContext) {
    DirectiveUses.check(field.directives, at: .fieldDefinition, in: &context)
    if context.schema[field.type.name]?.kind == .input {
      context.report(
        .wrongTypeKind, at: field.location,
        "\(coordinate) needs an output type, but \(field.type.name) is an input object")
    }
    checkArguments(field.arguments, of: coordinate, in: &context)
  }

  private static func checkArguments(
    _ arguments: [MemberDefinition], of owner: Coordinate, in context: inout RuleContext
  ) {
    var names = NameIndex()
    for argument in arguments {
      let coordinate = owner[argument: argument.name]
      if names.add(argument.name) != nil {
        context.report(.duplicateArgumentDefinition, at: argument.location, "\(coordinate) is defined twice")
      }
      checkName(argument.name, at: argument.location, in: &context)
      checkInput(argument, coordinate, at: .argumentDefinition, in: &context)
    }
  }

  private static func checkInput(
    _ input: MemberDefinition, _ coordinate: Coordinate, at place: DirectiveLocation, in context: inout RuleContext
  ) {
    DirectiveUses.check(input.directives, at: place, in: &context)
    if let kind = context.schema[input.type.name]?.kind, !kind.isInput {
      context.report(
        .wrongTypeKind, at: input.location,
        "\(coordinate) needs an input type, but \(input.type.name) is \(kind.phrase)")
    }
    if input.isRequired, input.isDeprecated {
      context.report(
        .deprecatedRequiredInput, at: input.location, "\(coordinate) is required, so it can't be deprecated")
    }
    guard let value = input.defaultValue else { return }
    let first = context.findings.count
    InputValues(source: input.location.source).check(value, at: InputPosition(type: input.type), in: &context)
    for index in first..<context.findings.count {
      context.findings[index].code = .invalidDefault
      context.findings[index].message = "the default of \(coordinate) doesn't fit: \(context.findings[index].message)"
    }
  }
}
