import ContractBase
import ContractCore
import Foundation
import SwiftSource

/// Reads the `StubResponse` that a test gives an endpoint.
struct WrittenResponses {
  /// One response, of those that a sequence or a handler may give.
  struct Step {
    /// Nil if it is only known when the test runs.
    var reply: Reply?
    /// Where its JSON starts, if that is written as text.
    var literal: Location?
    var doubts: [Finding] = []
  }

  private static let statuses = [
    "ok": 200, "created": 201, "accepted": 202, "noContent": 204, "movedPermanently": 301, "temporaryRedirect": 307,
    "permanentRedirect": 308, "badRequest": 400, "unauthorized": 401, "forbidden": 403, "notFound": 404,
    "notAcceptable": 406, "tooManyRequests": 429, "internalServerError": 500,
  ]

  /// Where each literal starts that went into a body.
  private(set) var parts: Set<Location> = []

  /// There is at least one.
  mutating func steps(of response: SwiftArgument, isInSequence: Bool = false) -> [Step] {
    let response = response.followed
    var found: [Step] = []
    if let (name, arguments) = response.member, name == "sequence", !isInSequence {
      found = (arguments.first?.items ?? arguments).flatMap { steps(of: $0, isInSequence: true) }
    } else if let step = step(of: response) {
      found = [step]
    } else {
      found = response.members(named: "graphQL").compactMap { step(of: $0) }
    }
    return found.isEmpty ? [Step()] : found
  }

  private mutating func step(of response: SwiftArgument) -> Step? {
    guard let (name, arguments) = response.member else { return nil }
    switch name {
    case "graphQL":
      return Step(reply: result(of: arguments).map { Reply(body: $0) })
    case "failure":
      return Step(reply: Reply(error: URLError(.unknown)))
    case "events":
      guard let items = arguments.first?.items else { return nil }
      let events = items.map(\.followed).filter { $0.member?.name != "events" }.compactMap { step(of: $0)?.reply }
        .filter { $0.error == nil }
      return events.isEmpty ? nil : Step(reply: Reply(body: Body(.events(Events(events, then: .complete)))))
    default:
      guard let status = name == "raw" ? arguments.first.flatMap({ Int($0.location.bytes.text) }) : Self.statuses[name]
      else { return nil }
      var step = arguments["body"].map { self.step(sending: $0) } ?? Step(reply: Reply())
      step.reply?.status = status
      return step
    }
  }

  private mutating func step(sending body: SwiftArgument) -> Step {
    guard let (kind, arguments) = body.followed.member, kind == "json", arguments.count == 1 else { return Step() }
    let isText = arguments[0].label == "text"
    guard let expansion = try? arguments[0].expanded(asJSON: !isText), !(isText && expansion.bytes.contains("{{"))
    else { return Step() }
    var holes = JSONHoles(expansion.text)
    let document = Result { try holes.parse() }.mapError(Finding.init)
    if expansion.bytes.contains(where: \.isHole), (try? document.get())?.root.members == nil { return Step() }
    take(expansion, of: arguments[0])
    guard !isText, let written = try? document.get() else {
      return Step(
        reply: Reply(body: Body(.found(document))), literal: expansion.trace.strings.first?.start,
        doubts: holes.hidingMembers.map { .unread($0, "a missing key can't be noticed here") })
    }
    return Step(reply: Reply(body: Body(.value(written.root), writtenIn: written.source)))
  }

  /// The body of `.graphQL(data:errors:)` or `.graphQL(filling:errors:)`.
  private mutating func result(of arguments: [SwiftArgument]) -> Body? {
    let given = arguments["filling"] ?? arguments["data"]
    guard let origin = (given ?? arguments["errors"])?.location, arguments["using"] == nil else { return nil }
    // Both are put into one text, since a body's values are all placed in one source.
    var splice = Splice(origin.source)
    var expansions: [(SwiftExpansion, SwiftArgument)] = []
    do {
      for (key, argument) in [("{\"data\":", given), (",\"errors\":", arguments["errors"])] {
        try splice.insert(Array((key + (argument == nil ? "null" : "")).utf8), replacing: origin.start)
        guard let argument, case let expansion = try argument.expanded(asJSON: true), case let text = expansion.text
        else { continue }
        try splice.copy(text[Span(0, text.bytes.count)])
        expansions.append((expansion, argument))
      }
      try splice.insert(Array("}".utf8), replacing: origin.start)
      var holes = JSONHoles(splice.finished(joiningPieces: true))
      let document = try holes.parse()
      guard let data = document.root[.data], data.variable == nil, let errors = document.root[.errors],
        errors.variable == nil
      else { return nil }
      for (expansion, argument) in expansions { take(expansion, of: argument) }
      let list = errors.items?.isEmpty == false ? errors : nil
      guard arguments["filling"] == nil else { return Body(.fill(data, errors: list), writtenIn: document.source) }
      let root = Value(data: given == nil && list != nil ? nil : data, errors: list)
      return Body(.value(Value(root.kind, document.root.span)), writtenIn: document.source)
    } catch { return nil }
  }

  private mutating func take(_ expansion: SwiftExpansion, of argument: SwiftArgument) {
    parts.formUnion(expansion.trace.parts.union([argument.location.start]))
  }
}
