import ContractBase
import GraphQLSyntax

/// A type has all that its interfaces promise (spec 3.6, IsValidImplementation).
enum Implementations {
  static func check(_ type: NamedType, in context: inout RuleContext) {
    for (use, _) in type.definition.interfaces.repeats {
      context.report(.invalidImplementation, at: use.location, "\(type.name) implements \(use.name) twice")
    }
    for use in type.definition.interfaces {
      guard let interface = context.schema[use.name] else { continue }
      guard interface.kind == .interface, interface !== type else {
        let target = interface === type ? "itself" : "\(use.name), which is \(interface.kind.phrase)"
        context.report(.invalidImplementation, at: use.location, "\(type.name) can't implement \(target)")
        continue
      }
      for inherited in interface.definition.interfaces where !type.implements(inherited.name) {
        let message =
          inherited.name == type.name
          ? "\(type.name) and \(use.name) implement each other"
          : "\(type.name) must also implement \(inherited.name), as \(use.name) does"
        context.report(.invalidImplementation, at: use.location, message)
      }
      for promised in interface.members {
        guard let field = type[promised.name] else {
          context.report(
            .invalidImplementation, at: use.location, "\(type.name) lacks the field \(use.name).\(promised.name)")
          continue
        }
        for breach in breaches(of: promised, by: field, in: context.schema) {
          let message = "\(type.name).\(field.name) doesn't implement \(use.name).\(field.name): \(breach)"
          context.report(.invalidImplementation, at: field.location, message)
          context.note("\(use.name).\(field.name) is declared here", at: promised.location)
        }
      }
    }
  }

  private static func breaches(of promised: MemberDefinition, by field: MemberDefinition, in schema: Schema) -> [String]
  {
    var breaches: [String] = []
    let (own, wanted) = (field.type.name, promised.type.name)
    let isSubtype = own == wanted || schema[wanted]?.includes(own) == true || schema[own]?.implements(wanted) == true
    if !isSubtype || !field.type.isAtLeastAsStrict(as: promised.type) {
      breaches.append("it is \(field.type), not \(promised.type)")
    }
    for argument in promised.arguments where field.arguments[argument.name]?.type != argument.type {
      breaches.append("it needs the argument \(argument.name): \(argument.type)")
    }
    for argument in field.arguments where argument.isRequired && promised.arguments[argument.name] == nil {
      breaches.append("its extra argument \(argument.name) must be optional")
    }
    if field.isDeprecated, !promised.isDeprecated {
      breaches.append("it is deprecated, and the interface's field isn't")
    }
    return breaches
  }
}
