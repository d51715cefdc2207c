import ContractBase
import GraphQLSyntax

/// What the rules read, and where they put what they find.
struct RuleContext {
  /// A variable where a value is expected.
  struct VariableUse {
    let name: Name
    let location: Location
    let position: InputPosition?
  }

  let schema: Schema
  var conventions = Conventions()
  /// A selector is a subset, so it may leave out required arguments, sub-selections and variable definitions.
  var isSelector = false
  /// Whether a selector did leave something out.
  private(set) var isPartial = false
  /// Whether uses of deprecated things are reported. A schema's own uses of them are not.
  var reportsDeprecations = true
  /// Whether anything was `@client`.
  var hasClientParts = false
  /// Whether anything had `@defer` or `@stream`.
  var hasIncrementalParts = false
  var findings: [Finding] = []
  var variableUses: [VariableUse] = []
  var uploads: [(value: Value, variable: Name?)] = []

  mutating func report(_ code: FindingCode, at location: Location, about subject: Coordinate? = nil, _ message: String)
  {
    findings.append(Finding(code, message, at: location, about: subject))
  }

  /// Reports a fault of something that the document itself names, such as a variable or a fragment.
  mutating func report(
    _ code: FindingCode, at location: Location, naming culprit: some CustomStringConvertible, _ message: String
  ) {
    findings.append(Finding(code, message, at: location).naming(culprit))
  }

  /// Whether something may be left out here, as it may in a selector.
  mutating func excusesOmission() -> Bool {
    isPartial = isSelector
    return isSelector
  }

  /// Adds a note to the last finding, unless it would point at built-in text.
  mutating func note(_ message: String, at location: Location) {
    guard !BuiltIns.contains(location), !findings.isEmpty else { return }
    findings[findings.count - 1].notes.append(Finding.Note(message, at: location))
  }

  /// Suggestions are costly, and nobody reads past the first screens.
  func hint(_ make: () -> String) -> String { findings.count < 100 ? make() : "" }

  func hint(for name: Name, among candidates: @autoclosure () -> [Name], orChoices: Bool = false) -> String {
    hint {
      orChoices
        ? Suggestions.hintOrChoices(for: name, among: candidates()) : Suggestions.hint(for: name, among: candidates())
    }
  }

  /// Looks up a type that an operation names, and reports it if there is none (spec 5.5.1.2).
  mutating func knownType(_ name: Name, at location: Location) -> NamedType? {
    if let type = schema[name] { return type }
    let message = "the schema has no type \(name)\(hint { schema.hint(forType: name) })"
    report(.unknownType, at: location, about: Coordinate(name), message)
    return nil
  }

  mutating func reportIfDeprecated(
    _ member: MemberDefinition, _ coordinate: @autoclosure () -> Coordinate, at location: Location
  ) {
    if member.isDeprecated { reportIfDeprecated(by: member.directives, coordinate(), at: location) }
  }

  mutating func reportIfDeprecated(by applied: [Directive], _ coordinate: Coordinate, at location: Location) {
    guard reportsDeprecations, applied[.deprecated] != nil else { return }
    let reason = applied.deprecationReason.map { ": \($0.shortened(to: 200))" } ?? ""
    report(.deprecated, at: location, about: coordinate, "\(coordinate) is deprecated\(reason)")
  }
}

/// A place that takes an input value: an argument, an input field, a list's item or a variable.
struct InputPosition {
  var type: TypeReference
  /// The argument or input field; nil for a variable.
  var coordinate: Coordinate?
  var hasDefault = false
  var isOneOfField = false
}
