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
    /// Where each literal starts that went into it.
    let parts: Set<Location>
    /// The comment that covers it.
    var annotation: Location?
  }

  let entry: FileScanner.Entry
  private(set) var kind = SourceKind()
  var finds: [Find] = []
  private(set) var faults: [Finding] = []

  private(set) var modelComments: [ModelComment] = []
  private let readsReplies: Bool
  /// A test that defines a schema or selections has literals that are about those.
  private static let schemaMarks = ["type Query {", "var __selections"]

  /// `path` is the way to the file from the project's folder.
  init(_ file: SwiftFile, entry: FileScanner.Entry, path: String, constants: SwiftConstants, readsReplies: Bool) {
    self.entry = entry
    self.readsReplies = readsReplies
    let unread = file.fault.map { [$0.waivable(by: .pattern(path, key: FileKind.sources.key))] } ?? []
    guard let source = file.source else {
      faults = unread
      return
    }
    let literals = SwiftLiterals(in: file)
    guard !literals.isIgnored else {
      finds = [Find(content: .ignored, start: source.start, parts: [])]
      return
    }
    kind = SourceKind(of: source, at: path)
    faults = literals.faults + unread
    for literal in literals.literals { read(literal, constants: constants) }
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
    let hasGraphQL = finds.contains { if case .reply(_, false) = $0.content { false } else { true } }
    finds.removeAll { if case .reply(let reply, _) = $0.content { reply.namedOperation == nil } else { true } }
    guard hasGraphQL, let offset = source.bytes.offset(of: Array(mark.utf8)) else { return }
    let message =
      "this test has a schema or selections of its own, so its GraphQL wasn't checked; mark a reply with "
      + "`// contracts: operation NAME`, or the file with `// contracts: ignore-file`"
    let place = source[Span(offset, offset + mark.utf8.count)]
    faults.append(Finding(.unreadSource, message, at: place).tied(toUnchecked: source.bytes))
  }

  private mutating func read(_ literal: SwiftLiteral, constants: SwiftConstants) {
    // To follow a literal's constants may take the reading of other files.
    guard literal.isCalledQuery || literal.mayBeUnfinished || Self.mayStartGraphQL(literal.lead) else { return }
    let head = literal.head(with: constants)
    let isJSON = literal.isDictionary || Self.startsAsJSON(head)
    let opening = isJSON ? nil : DocumentLiteral.opening(of: head)
    guard opening != nil || (!isJSON && literal.isCalledQuery) || (isJSON && (readsReplies || !literal.isDictionary))
    else { return }
    let start = literal.location.start
    do {
      let expansion = try literal.expanded(with: constants)
      let text = expansion.text
      let contents =
        literal.isDictionary || Self.startsAsJSON(text.bytes)
        ? try replies(in: text, of: literal) : document(in: text, of: literal)
      finds += contents.map {
        Find(
          content: literal.isIgnored ? .ignored : $0, start: start, parts: expansion.parts,
          annotation: literal.annotation?.location)
      }
    } catch {
      let written = Array(literal.location.bytes)
      let isOurs =
        isJSON ? Self.mentionsEnvelope(head) : (opening != nil && opening != .nothing) || written.contains("{")
      guard isOurs else { return }
      let isExcused = literal.isIgnored || literal.annotation?.uncheckedReason != nil
      finds.append(
        Find(content: isExcused ? .ignored : .unread(Finding(error), text: written), start: start, parts: []))
    }
  }

  private func document(in text: Source, of literal: SwiftLiteral) -> [Find.Content] {
    let reason = literal.annotation?.uncheckedReason
    switch DocumentLiteral.read(text, of: literal, in: kind) {
    case .document(var document):
      document.uncheckedReason = reason
      return [.document(document)]
    case .unread(let finding): return [reason == nil ? .unread(finding, text: text.bytes) : .ignored]
    case .none: return []
    }
  }

  private func replies(in text: Source, of literal: SwiftLiteral) throws -> [Find.Content] {
    if !literal.isDictionary, let query = try DocumentLiteral.query(inRequest: text),
      case let found = document(in: query, of: literal), !found.isEmpty
    {
      return found
    }
    let mayBeBare =
      (kind.isTest || literal.annotation != nil) && literal.argument?.isSpelled("variables") != true
      && literal.argument?.isSpelled("filling") != true && literal.label?.isSpelled("variables") != true
    guard readsReplies, mayBeBare || Self.mentionsEnvelope(text.bytes) else { return [] }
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

  /// Whether a document or a reply can start with this text.
  private static func mayStartGraphQL(_ lead: ArraySlice<UInt8>) -> Bool {
    let text = lead.drop(while: \.isWhitespace)
    return ["{", "[", "#", "query", "mutation", "subscription", "fragment"].contains { word in
      zip(text, word.utf8).allSatisfy { $0 == $1 }
    }
  }

  private static func startsAsJSON(_ text: [UInt8]) -> Bool {
    let head = text.lazy.filter { !$0.isWhitespace }.drop { $0 == "[" }
    return head.starts(with: "{\"".utf8)
      || head.starts(with: [UInt8(ascii: "{"), SwiftExpansion.hole]) && mentionsEnvelope(text)
  }

  static func mentionsEnvelope(_ text: [UInt8]) -> Bool { text.contains("\"data\"") || text.contains("\"errors\"") }
}

extension SwiftLiteral {
  fileprivate var isIgnored: Bool { if case .ignore = annotation?.order { true } else { false } }
}
