import ContractBase
import ContractCore
import GraphQLSyntax
import SwiftSource

/// The documents that one literal gives, in each of the ways that code may put it together.
struct LiteralDocuments {
  private struct Reading {
    let text: Source
    let outcome: SwiftWays.Outcome
    let variables: Source?
    var result: DocumentLiteral.Outcome?

    var fault: Finding? { if case .unread(let fault) = result { fault } else { nil } }
    var document: OperationText? { if case .document(let text) = result { text } else { nil } }
    var hidesStructure: Bool {
      guard let document else { return text.bytes.contains(where: \.isHole) }
      return document.hidingVariables != nil || document.hidingDefinitions != nil
        || document.document.source.bytes.contains(Hole.several)
    }
  }

  private(set) var finds: [SourceFile.Find] = []
  private(set) var requests: [WrittenRequest] = []
  /// Whether it holds any, though they may be found where they are written and not here.
  private(set) var isGraphQL = false

  init(of literal: SwiftLiteral, in kind: SourceKind, constants: SwiftConstants) throws {
    var readings = try Self.readings(of: literal.outcomes(with: constants), literal, in: kind)
    var isNeverMade = false
    // A value fits anywhere, so only a hole that hides more is worth the search for callers.
    if readings.contains(where: { $0.hidesStructure && $0.outcome.unreadVariable == nil }),
      let byCaller = try? literal.outcomesByCaller(with: constants)
    {
      let filled = try Self.readings(of: byCaller, literal, in: kind)
      isNeverMade = byCaller.isEmpty
      if filled.contains(where: { !$0.hidesStructure }) { readings = filled }
    }
    requests = readings.compactMap { reading in
      reading.document.flatMap { text in
        reading.variables.flatMap {
          WrittenRequest(text.document, variables: $0, at: literal.location, way: reading.outcome.way)
        }
      }
    }
    isGraphQL = !readings.isEmpty
    guard !readings.allSatisfy({ Self.isWrittenElsewhere($0, than: literal) }) else { return }
    let reason = literal.annotation?.uncheckedReason
    finds = readings.map { reading in
      var content = SourceFile.Find.Content.ignored
      if var document = reading.document {
        document.uncheckedReason = reason
        document.isNeverMade = isNeverMade
        document.way = reading.outcome.way
        content = .document(document)
      } else if let fault = reading.fault, reason == nil {
        // Texts that don't parse fail alike, wherever each stops.
        let weighed = reading.outcome.way?.weighing(
          [fault], among: readings.map { ($0.outcome.way, $0.fault == nil ? [] : [fault]) })
        content = .unread(weighed?[0] ?? fault, text: reading.text.bytes)
      }
      return SourceFile.Find(content, of: literal, from: reading.outcome.expansions[0])
    }
  }

  private static func readings(of outcomes: [SwiftWays.Outcome], _ literal: SwiftLiteral, in kind: SourceKind) throws
    -> [Reading]
  {
    var readings = try outcomes.flatMap { outcome in
      let whole = outcome.expansions[0].text
      return (whole.bytes.startsAsJSON ? try RequestText.all(in: whole) : [RequestText(query: whole)])
        .map { request in
          var reading = Reading(
            text: request.query, outcome: outcome, variables: request.variables,
            result: DocumentLiteral.read(request.query, of: literal, in: kind))
          if !kind.isTest, let fault = reading.document.flatMap({ request.fault(inNameOf: $0.document) }) {
            reading.result = .unread(fault)
          }
          return reading
        }
    }
    if readings.contains(where: { $0.document?.mayBeProse == false }), !literal.mayBeUnfinished {
      for index in readings.indices where readings[index].document == nil {
        readings[index].result = DocumentLiteral.read(readings[index].text, of: literal, in: kind, isKnown: true)
      }
    }
    for index in readings.indices
    where !kind.isTest && (readings[index].fault != nil || readings[index].document?.mayBeProse == false) {
      guard let variable = readings[index].outcome.unreadVariable else { continue }
      let message =
        "the code changes \(variable.bytes.text) in a way that can't be followed, so this document wasn't checked"
      readings[index].result = .unread(Finding(.unreadSource, message, at: variable))
    }
    return readings.filter { $0.result != nil && !(literal.isProvisional && $0.fault != nil) }
  }

  /// Whether code only fetches it, whole, from a string that is found on its own.
  private static func isWrittenElsewhere(_ reading: Reading, than literal: SwiftLiteral) -> Bool {
    let bytes = reading.text.bytes
    guard reading.outcome.way != nil, reading.document != nil,
      let first = bytes.firstIndex(where: { !$0.isWhitespace }),
      let last = bytes.lastIndex(where: { !$0.isWhitespace })
    else { return false }
    let ends = [first, last].map { reading.text[byteAt: $0].resolved }
    return !literal.location.holds(ends[0])
      && reading.outcome.expansions[0].trace.strings.contains { ends.allSatisfy($0.holds) }
  }
}

extension WrittenRequest {
  /// Nil unless the document has one operation, and the variables are an object that can be read.
  init?(_ document: Document, variables: Source, at site: Location, way: Way?) {
    var holes = JSONHoles(variables)
    guard document.operations.count == 1, let values = try? holes.parse(), values.root.members != nil else {
      return nil
    }
    self.init(document.operations[0], variables: values, at: site, way: way)
  }

  /// One for each way in which the two are written.
  static func all(of request: SwiftRequest, constants: SwiftConstants) -> [WrittenRequest] {
    ((try? request.outcomes(with: constants)) ?? []).compactMap { outcome in
      guard outcome.unreadVariable == nil, outcome.expansions[1].bytes.first == UInt8(ascii: "{") else { return nil }
      var holes = GraphQLHoles(outcome.expansions[0].text)
      guard let document = try? Parser.parse(holes.fill()),
        var written = WrittenRequest(
          document, variables: outcome.expansions[1].text, at: request.variables, way: outcome.way)
      else { return nil }
      if !request.isBody { written.addedLater = Set(written.absent.map(\.name).filter(constants.sources.mayAddKey)) }
      return written
    }
  }
}

extension SwiftSources {
  /// Whether the app's code may put an entry of this name into a dictionary that it was given. It then has the name
  /// as a string that is no key of a literal, or merges such a literal in.
  fileprivate func mayAddKey(_ name: Name) -> Bool {
    files(having: [name.description]).contains { file in
      let tokens = file.tokens
      return !isTest(file)
        && (0..<tokens.count).contains { position in
          tokens.plainString(at: position) == name.description
            && (!tokens.has(":", at: position + 1) || file.text.bytes.contains(".merg"))
        }
    }
  }
}
