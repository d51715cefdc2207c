import ContractBase
import ContractCore
import ContractFiles
import ContractThreads
import GraphQLTypes

/// A reply with its body read and filled in. The checker reads it as JSON, and the engine as bytes.
package struct RenderedReply: Sendable {
  package enum Content: Sendable {
    case empty
    case json(ValueDocument)
    case yaml(ValueDocument)
    case bytes(RawBody)
    case events(RenderedEvents)
  }

  package var head: WireReply.Head
  package var content = Content.empty { didSet { serialized = nil } }
  /// The body's bytes, for a reply that is sent many times.
  private var serialized: [UInt8]?
  package var laterParts: WireReply.LaterParts?
  package var delay = 0.0
  package var gates: [Gate] = []
  /// For a reply that was filled in: what was given of it, which is all that needs checking.
  package internal(set) var given: ValueDocument?
  /// Warnings that hold with or without a schema.
  package var doubts: [Finding] = []
  package var error: (any Error)?
  /// Whether another request could bring another reply, so that this one mustn't be kept.
  package var dependsOnRequest = false
  /// In a dry run: why only a real request can show what it is.
  package var unsupported: Finding?
  /// Placeholders that were meant to be filled in, and weren't.
  package var misspellings: [Finding] = []
  package var missingPartials: [Finding] = []
  /// Whether sections or partials have shaped it, so that a place in it may stand for several, or for none.
  package internal(set) var isMustache = false

  /// Whether a variable of unknown value was left in it, which in JSON text is a string.
  package var hasStandIns = false
  /// Whether it has a section that only a request can decide on.
  package var hasOpenSections = false
  /// Whether its content type is the user's choice, rather than a default.
  package var hasOwnType = false
  /// The contract that it comes from.
  package var origin: Location?

  package init(head: WireReply.Head) { self.head = head }

  /// A reply that a real server sent.
  package init(_ reply: WireReply) {
    head = reply.head
    content = .bytes(RawBody(reply.body, mustBeJSON: false) { try TextFile.decode(reply.body, path: "reply") })
  }

  /// The same reply, without the tree that checking it built.
  package var unparsed: RenderedReply {
    guard case .bytes(let raw) = content else { return self }
    var reply = self
    reply.content = .bytes(RawBody(raw.bytes, mustBeJSON: raw.mustBeJSON, isYAML: raw.isYAML, text: raw.text))
    return reply
  }

  /// Whether every request would bring the same.
  package var isLasting: Bool { !dependsOnRequest && laterParts == nil }

  /// The same reply, with its bytes made once.
  package var readyToRepeat: RenderedReply {
    var reply = self
    reply.serialized = body
    return reply
  }

  /// What goes out, but for events, which are framed for each request.
  package var wire: WireReply {
    var wire = WireReply(head: head, body: serialized ?? body, error: error)
    wire.delay = delay
    wire.laterParts = laterParts
    return wire
  }

  private var body: [UInt8] {
    switch content {
    case .empty, .events: []
    case .json(let document): document.root.jsonBytes()
    case .yaml(let document): Array(document.root.yaml.utf8)
    case .bytes(let raw): raw.bytes
    }
  }

  /// The body's JSON, if it is JSON, whatever its content type says.
  package var document: ValueDocument? {
    switch content {
    case .empty, .events: nil
    case .json(let document), .yaml(let document): document
    case .bytes(let raw): try? raw.parsed.get()
    }
  }

  /// Why a body that is declared as JSON isn't. It is sent all the same.
  package var syntaxFault: Finding? {
    guard case .bytes(let raw) = content, case .failure(let fault) = raw.parsed else { return nil }
    return raw.mustBeJSON || fault.code == .limitExceeded ? fault : nil
  }

  /// The body, if the schema has anything to say about it.
  package var checkableBody: ValueDocument? {
    document.flatMap { error == nil && BodyChecker.applies(to: $0.root, status: head.status) ? $0 : nil }
  }

  package var events: RenderedEvents? { if case .events(let events) = content { events } else { nil } }

  package var hasGraphQLErrors: Bool {
    events?.listed.contains(where: \.hasGraphQLErrors) ?? (document?.root[.errors]?.items?.isEmpty == false)
  }
}

/// A stream's events, with their bodies read and filled in.
package struct RenderedEvents: Sendable {
  typealias Feed = @Sendable () async throws -> RenderedReply?

  package var listed: [RenderedReply]
  /// Opens a subscription to those that a test feeds.
  var openFeed: (@Sendable () -> Feed)?
  package var ending: Events.Ending

  package init(listed: [RenderedReply], ending: Events.Ending) {
    self.listed = listed
    self.ending = ending
  }
}

/// A body that goes out byte for byte. It is parsed only if someone checks it, and then only once.
package final class RawBody: Sendable {
  package let bytes: [UInt8]
  let mustBeJSON: Bool
  fileprivate let isYAML: Bool
  let text: @Sendable () throws -> Source
  private let document = Once<Result<ValueDocument, Finding>>()

  /// `text` gives the bytes decoded, and knows where each part was written.
  init(_ bytes: [UInt8], mustBeJSON: Bool, isYAML: Bool = false, text: @escaping @Sendable () throws -> Source) {
    self.bytes = bytes
    self.mustBeJSON = mustBeJSON
    self.isYAML = isYAML
    self.text = text
  }

  package var parsed: Result<ValueDocument, Finding> {
    document.get {
      Result {
        try TextFile.parsing(text()) {
          isYAML ? ValueDocument(root: try YAMLParser.parseOne($0), source: $0) : try JSONParser.parse($0)
        }
      }.mapError(Finding.init)
    }
  }
}
