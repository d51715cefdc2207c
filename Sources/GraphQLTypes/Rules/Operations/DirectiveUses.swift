import ContractBase
import GraphQLSyntax

/// Directives are defined (spec 5.7.1), stand where they may (5.7.2), and appear once unless repeatable (5.7.3).
enum DirectiveUses {
  static func check(_ directives: [Directive], at place: DirectiveLocation, in context: inout RuleContext) {
    guard !directives.isEmpty else { return }
    var seen = NameIndex()
    for directive in directives {
      let (name, coordinate) = (directive.name, Coordinate(directive: directive.name))
      if name == .client { context.hasClientParts = true }
      var definition = context.schema.directive(name)
      let mayBeUndeclared = place.isExecutable && context.conventions.undeclaredDirectives.contains(name)
      if place.isExecutable, name.isIncremental {
        context.hasIncrementalParts = true
        if definition?.locations.contains(where: \.isExecutable) != true {
          definition = BuiltIns.incrementalDirectives.first { $0.name == name }
        }
      } else if mayBeUndeclared, definition?.locations.contains(place) == false {
        // A server's directive can share a client directive's name, as Amplify's @connection does.
        definition = nil
      }
      guard let definition else {
        if !mayBeUndeclared { reportUnknown(directive, at: place, in: &context) }
        Arguments.checkUntyped(directive.arguments, in: directive.location.source, in: &context)
        continue
      }
      context.reportIfDeprecated(by: definition.directives, coordinate, at: directive.location)
      if !definition.locations.contains(place) {
        let message =
          "@\(name) can't stand on \(place.rawValue), only on \(listed(definition.locations.map(\.rawValue)))"
        context.report(.misplacedDirective, at: directive.location, about: coordinate, message)
      }
      if seen.add(name) != nil, !definition.isRepeatable {
        context.report(
          .duplicateDirective, at: directive.location, about: coordinate, "@\(name) isn't repeatable, but is repeated")
      }
      Arguments.check(
        directive.arguments, against: definition.arguments, of: coordinate, at: directive.location, in: &context)
    }
  }

  private static func reportUnknown(_ directive: Directive, at place: DirectiveLocation, in context: inout RuleContext)
  {
    var hint = context.hint(for: directive.name, among: context.schema.directives.map(\.name))
    if place.isExecutable, Conventions.clientDirectives.contains(directive.name) {
      hint = "; a client must strip it before sending, unless the server takes it and `directives` lists it"
    } else if hint.isEmpty, place.isExecutable {
      hint = "; if only the client reads it, list it under `directives` in .contracts.yml"
    }
    context.report(
      .unknownDirective, at: directive.location, about: Coordinate(directive: directive.name),
      "the schema has no directive @\(directive.name)\(hint)")
  }
}
