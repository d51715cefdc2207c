import ContractBase
import ContractCore
import GraphQLSyntax
import SwiftSource

/// A `GraphQLEndpoint(...)` or a `StubObject(...)` in a test, as far as it is made of literals.
struct WrittenEndpoint: Sendable {
  static let typeNames = ["GraphQLEndpoint", "StubObject"]

  /// One for each reply that it may give. None, if its selector is only known when the test runs.
  private(set) var contracts: [FoundContract] = []
  /// Where the literals start that it accounts for, and that would otherwise be taken for replies or operations.
  private(set) var parts: Set<Location> = []
  let isIgnored: Bool

  static func all(in file: SwiftFile, among literals: SwiftLiterals, constants: SwiftConstants) -> [WrittenEndpoint] {
    let unnamed = SwiftArgument.calls(of: "init", in: file, constants: constants).filter {
      ["operations", "query"].contains($0.arguments.first?.member?.name)
    }
    let objects = SwiftArgument.calls(of: typeNames[1], in: file, constants: constants).compactMap {
      WrittenEndpoint(objectAt: $0, $1, under: literals.annotation(at: $0))
    }
    return objects
      + (SwiftArgument.calls(of: typeNames[0], in: file, constants: constants) + unnamed).compactMap {
        place, arguments in
        guard let selector = arguments.first, selector.label == nil, let response = arguments["response"] else {
          return nil
        }
        return WrittenEndpoint(
          at: place, selector: selector, response: response, arguments, under: literals.annotation(at: place))
      }
  }

  private init(
    at place: Location, selector: SwiftArgument, response: SwiftArgument, _ arguments: [SwiftArgument],
    under annotation: SwiftAnnotation?
  ) {
    isIgnored = annotation?.isIgnore == true
    guard let request = Self.request(of: selector.followed) else { return }
    var responses = WrittenResponses()
    let steps = responses.steps(of: response)
    parts = responses.parts.union(selector.member?.arguments.map(\.location.start) ?? [])
    guard !isIgnored else { return }
    let reason = Self.uncheckedReason(among: arguments)
    let variables = arguments["variables"].map { Self.pins(in: $0, of: place.source) } ?? []
    contracts = steps.map { step in
      FoundContract(
        name: arguments["name"]?.text?.bytes.text, origin: .source,
        location: step.literal.flatMap { $0.source === place.source ? $0 : nil } ?? place, request: request,
        variables: variables, reply: step.reply, uncheckedReason: reason ?? annotation?.uncheckedReason,
        doubts: reason == nil ? step.doubts : [])
    }
  }

  private init?(objectAt place: Location, _ arguments: [SwiftArgument], under annotation: SwiftAnnotation?) {
    guard arguments.count > 1, arguments[0].label == nil, arguments[1].label == nil, let type = arguments[0].text
    else { return nil }
    isIgnored = annotation?.isIgnore == true
    parts = [arguments[1].location.start, arguments[1].followed.location.start]
    guard !isIgnored else { return }
    contracts = [
      FoundContract(
        origin: .source, location: place, request: .object(Name(type.bytes.text)),
        variables: Self.pins(in: arguments[1], of: place.source),
        uncheckedReason: Self.uncheckedReason(among: arguments) ?? annotation?.uncheckedReason)
    ]
  }

  private static func uncheckedReason(among arguments: [SwiftArgument]) -> String? {
    arguments["unchecked"].flatMap { $0.location.bytes.text == "nil" ? nil : $0.text?.bytes.text ?? "unchecked" }
  }

  private static func request(of selector: SwiftArgument) -> FoundContract.Request? {
    guard let (kind, arguments) = selector.member, let first = arguments.first else { return nil }
    if kind == "query" { return first.text.map { .text($0, operation: nil) } }
    let written = first.items ?? arguments
    let names = written.compactMap { name in name.text.map { NameUse(Name($0.bytes.text), at: name.location) } }
    return kind == "operations" && !names.isEmpty && names.count == written.count ? .names(names) : nil
  }

  /// The variables that are known whole.
  private static func pins(in argument: SwiftArgument, of file: Source) -> [Value.Member] {
    guard var holes = try? JSONHoles(argument.expanded(asJSON: true).text), let document = try? holes.parse() else {
      return []
    }
    func span(_ span: Span) -> Span {
      let place = document.source[span].resolved
      return place.source === file ? place.span : argument.location.span
    }
    return (document.root.members ?? []).filter { !$0.key.isHole && !Hole.appears(in: $0.value.jsonBytes()) }.map {
      Value.Member($0.key, $0.value.placed(at: span($0.value.span)), keySpan: span($0.keySpan))
    }
  }
}
