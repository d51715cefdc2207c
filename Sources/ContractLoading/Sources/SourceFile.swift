import ContractBase
import ContractCore
import ContractFiles
import SwiftSource

/// The documents and the replies in one Swift file's literals.
struct SourceFile: Sendable {
  struct Find: Sendable {
    enum Content: Sendable {
      case document(OperationText)
      /// GraphQL that couldn't be read, with as much of its text as is known.
      case unread(Finding, text: [UInt8])
      case reply(FoundReply, hasEnvelope: Bool)
      /// What the user has said to ignore.
      case ignored
    }

    var content: Content
    let start: Location
    /// Nil if it couldn't be put together.
    var expansion: SwiftExpansion.Trace?
    /// The comment that covers it.
    var annotation: Location?

    /// Where each literal starts that went into it.
    var parts: Set<Location> { expansion?.parts ?? [] }
    /// Where each string starts that went into it, but for its own.
    var borrowed: [Location] { (expansion?.strings ?? []).map(\.start).filter { $0 != start } }
  }

  let entry: FileScanner.Entry
  let kind: SourceKind
  var finds: [Find] = []
  private(set) var faults: [Finding] = []
  private(set) var requests: [WrittenRequest] = []
  private(set) var builders: [QueryBuilder.Use] = []
  private(set) var endpoints: [WrittenEndpoint] = []
  private(set) var modelComments: [ModelComment] = []
  private let readsReplies: Bool
  private let mayHoldStubs: Bool
  /// A test that defines a schema or selections has literals that are about those.
  private static let schemaMarks = ["type Query {", "var __selections"]

  /// `path` is the way to the file from the project's folder.
  init(
    _ file: SwiftFile, entry: FileScanner.Entry, path: String, kind: SourceKind, constants: SwiftConstants,
    readsReplies: Bool
  ) {
    self.entry = entry
    self.kind = kind
    self.readsReplies = readsReplies
    mayHoldStubs = kind.isTest || SourceJudge.mayBeAmongTests(path)
    let unread = file.fault.map { [$0.waivable(by: .pattern(path, key: FileKind.sources.key))] } ?? []
    let source = file.text
    let literals = SwiftLiterals(in: file, constants: constants)
    guard !literals.isIgnored else {
      finds = [Find(content: .ignored, start: source.start)]
      return
    }
    faults = literals.faults + unread
    if readsReplies, WrittenEndpoint.typeNames.contains(where: source.bytes.contains) {
      endpoints = WrittenEndpoint.all(in: file, among: literals, constants: constants)
    }
    for literal in literals.literals { read(literal, constants: constants) }
    if readsReplies, !kind.isTest, source.bytes.contains("variables") {
      for request in SwiftRequest.all(in: file) where literals.annotation(at: request.variables)?.isWaiver != true {
        requests += WrittenRequest.all(of: request, constants: constants)
      }
    }
    if readsReplies, !kind.isTest {
      builders = QueryBuilder.uses(in: file, among: literals)
    }
    let used = Set(finds.compactMap(\.annotation))
    for annotation in literals.annotations where readsReplies {
      guard case .operation(let use) = annotation.order else { continue }
      if let keyword = annotation.typeKeyword {
        modelComments.append(
          ModelComment(operation: use, keyword: keyword, coversReply: used.contains(annotation.location)))
      }
      guard annotation.typeKeyword == nil, !used.contains(annotation.location) else { continue }
      faults.append(
        Finding(
          .unreadSource, "this comment has no effect, since no reply was found below it; move it, or remove it",
          at: annotation.location)
      )
    }
    if kind.isTest, !source.path.hasSuffix(".graphql.swift"),
      let mark = Self.schemaMarks.first(where: source.bytes.contains)
    {
      setAsideAll(for: mark, in: source)
    }
  }

  private mutating func setAsideAll(for mark: String, in source: Source) {
    let hasGraphQL =
      !endpoints.isEmpty || finds.contains { if case .reply(_, false) = $0.content { false } else { true } }
    finds.removeAll { if case .reply(let reply, _) = $0.content { reply.namedOperation == nil } else { true } }
    endpoints = []
    guard hasGraphQL, let offset = source.bytes.offset(of: Array(mark.utf8)) else { return }
    let message =
      "this test has a schema or selections of its own, so its GraphQL wasn't checked; mark a reply with "
      + "`// contracts: operation NAME`, or the file with `// contracts: ignore-file`"
    let place = source[Span(offset, offset + mark.utf8.count)]
    faults.append(Finding(.unreadSource, message, at: place).tied(toUnchecked: source.bytes))
  }

  private mutating func read(_ literal: SwiftLiteral, constants: SwiftConstants) {
    // To follow a literal's constants may take the reading of other files.
    guard literal.isCalledQuery || literal.mayBeUnfinished || SwiftExpansion.mayStartDocument(literal.lead) else {
      return
    }
    let head = literal.head(with: constants)
    let isJSON = literal.isDictionary || head.startsAsJSON
    var opening = isJSON ? nil : DocumentLiteral.opening(of: head)
    if !isJSON, opening == nil || opening == .nothing,
      head.first(where: { !$0.isWhitespace })?.isHole == true
    {
      // To follow code is slow, and tests are full of such strings, none of which the app sends.
      let isOurs =
        !kind.isTest
        && literal.hasHead(with: constants) {
          $0.startsAsJSON ? $0.contains("\"query\"") : DocumentLiteral.opening(of: $0) ?? .nothing != .nothing
        }
      opening = isOurs ? .keyword : nil
    }
    if !isJSON, opening == nil, DocumentLiteral.opening(of: head + [SwiftExpansion.hole]) == .keyword,
      literal.isAddedTo
    {
      let message = "this starts a document, but what is added to it can't be followed, so it wasn't checked"
      let fault = Finding(.unreadSource, message, at: literal.location)
      return finds.append(
        Find(
          content: literal.annotation?.isWaiver == true ? .ignored : .unread(fault, text: head),
          start: literal.location.start))
    }
    do {
      if isJSON ? !literal.isDictionary && head.contains("\"query\"") : opening != nil || literal.isCalledQuery {
        let documents = try LiteralDocuments(of: literal, in: kind, constants: constants)
        finds += documents.finds
        if readsReplies, !kind.isTest, literal.annotation?.isWaiver != true { requests += documents.requests }
        if documents.isGraphQL { return }
      }
      guard isJSON, readsReplies else { return }
      let expansion = try literal.expanded(with: constants)
      finds += replies(in: expansion.text, of: literal).map { Find($0, of: literal, from: expansion) }
    } catch {
      let written = Array(literal.location.bytes)
      let isOurs =
        isJSON
        ? Self.mentionsEnvelope(head) || head.contains("\"query\"")
        : (opening != nil && opening != .nothing) || written.contains("{")
      guard isOurs else { return }
      finds.append(
        Find(
          content: literal.annotation?.isWaiver == true ? .ignored : .unread(Finding(error), text: written),
          start: literal.location.start))
    }
  }

  private func replies(in text: Source, of literal: SwiftLiteral) -> [Find.Content] {
    let mayBeBare =
      (mayHoldStubs || literal.annotation != nil) && literal.argument?.isSpelled("variables") != true
      && literal.argument?.isSpelled("filling") != true && literal.label?.isSpelled("variables") != true
    guard mayBeBare || Self.mentionsEnvelope(text.bytes) else { return [] }
    var holes = JSONHoles(text)
    let body: FoundReply.Content
    do { body = .json(try holes.parse()) } catch {
      guard Self.mentionsEnvelope(text.bytes) else { return [] }
      body = .broken(Self.fault(Finding(error), in: text, of: literal), text: text.bytes)
    }
    let names = [literal.function, literal.label].compactMap { $0?.description }
    let stem = FilePath.removingSuffix(FilePath.name(of: entry.path))
    let reply = FoundReply(
      form: literal.isDictionary ? .dictionary : .string, name: names.first ?? "reply",
      location: literal.location.start,
      body: body, hints: names + [stem], annotation: literal.annotation,
      mayBeChance: literal.isDictionary && !kind.isTest,
      doubts: holes.hidingMembers.map { .unread($0, "a missing key can't be noticed here") })
    return reply.batch.compactMap { reply in
      guard case .json(let document) = reply.body, !document.root.hasEnvelope else {
        return .reply(reply, hasEnvelope: true)
      }
      return mayBeBare ? .reply(reply, hasEnvelope: false) : nil
    }
  }

  /// JSON that doesn't parse is an error only if it is all there.
  private static func fault(_ cause: Finding, in text: Source, of literal: SwiftLiteral) -> Finding {
    if let hole = HoledText(text).hole(in: text.bytes.indices) {
      return Finding.unread(hole, "this reply can't be read, and wasn't checked").noting(
        "without it, \(cause.message)", at: cause.location)
    }
    let last = text.bytes.last { !$0.isWhitespace }
    guard literal.mayBeUnfinished || cause.marker != nil || (last != UInt8(ascii: "}") && last != UInt8(ascii: "]"))
    else { return cause }
    return Finding(
      .unreadSource, "this starts as a reply, but isn't a whole one, so it wasn't checked: \(cause.message)",
      at: cause.location)
  }

  static func mentionsEnvelope(_ text: [UInt8]) -> Bool { text.contains("\"data\"") || text.contains("\"errors\"") }
}

extension SourceFile.Find {
  init(_ content: Content, of literal: SwiftLiteral, from expansion: SwiftExpansion) {
    self.init(
      content: literal.annotation?.isIgnore == true ? .ignored : content, start: literal.location.start,
      expansion: expansion.trace, annotation: literal.annotation?.location)
  }
}

extension [UInt8] {
  var startsAsJSON: Bool {
    let head = lazy.filter { !$0.isWhitespace }.drop { $0 == "[" }
    return head.starts(with: "{\"".utf8)
      || head.starts(with: [UInt8(ascii: "{"), SwiftExpansion.hole]) && SourceFile.mentionsEnvelope(self)
  }
}
