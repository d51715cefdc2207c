import ContractBase
import GraphQLSyntax

/// The rules of `@defer` and `@stream` that their definitions don't give, as graphql-js 17 has them.
enum IncrementalDelivery {
  static func check(_ operation: ResolvedOperation, in context: inout RuleContext) {
    checkLabels(in: [operation], in: &context)
    let kind = operation.definition.kind
    guard kind != .query else { return }
    let atRoot = uses(in: [operation], entersFields: false)
    for directive in atRoot { misplace(directive, "can't stand at a \(kind.rawValue)'s root", in: &context) }
    guard kind == .subscription else { return }
    let reported = Set(atRoot.map(\.location))
    for directive in uses(in: [operation], skipping: mayBeLeftOut)
    where !reported.contains(directive.location) && !mayBe(false, directive) {
      misplace(directive, "can stand in a subscription only with an `if` that can be false", in: &context)
    }
  }

  /// A label is a literal, and no two directives of one request have the same.
  static func checkLabels(in operations: [ResolvedOperation], in context: inout RuleContext) {
    var firsts: [String: Location] = [:]
    for directive in uses(in: operations) {
      guard let label = directive.arguments[.label] else { continue }
      let location = directive.location.source[label.span]
      let coordinate = Coordinate(directive: directive.name)[argument: .label]
      if label.variable != nil {
        let message = "the label of @\(directive.name) must be a string literal, not \(label.summary)"
        context.report(.invalidValue, at: location, about: coordinate, message)
      }
      guard let text = label.string, !label.isOpenText else { continue }
      guard let first = firsts[text] else {
        firsts[text] = location
        continue
      }
      let message = "the label \(Value(text.shortened()).json) is used twice; give each @defer and @stream its own"
      context.report(.invalidValue, at: location, about: coordinate, message)
      context.note("the first is here", at: first)
    }
  }

  /// Only a list is streamed, and from no negative count.
  static func checkStream(
    on field: Field, _ definition: MemberDefinition, _ coordinate: Coordinate, in context: inout RuleContext
  ) {
    guard let stream = field.directives[.stream] else { return }
    if !definition.type.isList {
      let message = "@stream needs a list, but \(coordinate) is \(definition.type)"
      context.report(.misplacedDirective, at: stream.location, about: coordinate, message)
    }
    if let count = stream.arguments[.initialCount], (count.integer ?? 0) < 0 {
      context.report(
        .invalidValue, at: stream.location.source[count.span],
        about: Coordinate(directive: .stream)[argument: .initialCount], "the initialCount of @stream can't be negative")
    }
  }

  /// Whether a directive of the operation has this label, or may have it once a hole is filled.
  static func mayHave(label: String, in operation: ResolvedOperation) -> Bool {
    uses(in: [operation]).contains { $0.arguments[.label].map { $0.string == label || $0.hasHole } == true }
  }

  /// Each `@defer` and `@stream` that is sent, once however often its fragment is spread.
  private static func uses(
    in operations: [ResolvedOperation], entersFields: Bool = true, skipping: (Selection) -> Bool = { _ in false }
  ) -> [Directive] {
    var found: [Directive] = []
    var visited = NameIndex()
    for operation in operations {
      operation.definition.selectionSet.selections.walk { selection in
        guard !skipping(selection), !Conventions.isClientOnly(selection.directives) else { return nil }
        found += selection.directives.filter(\.name.isIncremental)
        if case .field = selection, !entersFields { return nil }
        return operation.fragments.enter(selection, visited: &visited)?.set
      }
    }
    return found
  }

  private static func mayBeLeftOut(_ selection: Selection) -> Bool {
    selection.directives.contains { ($0.name == .skip && mayBe(true, $0)) || ($0.name == .include && mayBe(false, $0)) }
  }

  private static func mayBe(_ value: Bool, _ directive: Directive) -> Bool {
    directive.arguments[.if].map { $0.variable != nil || $0.boolean == value } ?? false
  }

  private static func misplace(_ directive: Directive, _ complaint: String, in context: inout RuleContext) {
    context.report(
      .misplacedDirective, at: directive.location, about: Coordinate(directive: directive.name),
      "@\(directive.name) \(complaint)")
  }
}

extension Name {
  fileprivate static let initialCount = Name("initialCount")

  var isIncremental: Bool { self == .defer || self == .stream }
}
