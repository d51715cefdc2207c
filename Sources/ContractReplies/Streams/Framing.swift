import ContractBase
import ContractCore

/// How several results are sent in one reply.
package enum Framing: Equatable, Sendable {
  case multipart(MultipartProtocol)
  /// GraphQL over server-sent events, with a connection for each operation.
  case graphQLEvents
  /// Server-sent events with no names, for a request that isn't GraphQL.
  case plainEvents
  /// Each result on its own, for a WebSocket.
  case messages

  private static let delimiter = "\r\n--graphql"

  /// The one that the request asks for by name, if any. Among several for a query, it takes the `written` one.
  package init?(namedBy request: WireRequest, isSubscription: Bool, written: MultipartProtocol? = nil) {
    let acceptance = Acceptance(of: request)
    let usual = isSubscription ? .subscriptionSpec : written ?? .deferSpec
    let named = acceptance.multipartProtocols.filter { ($0 == .subscriptionSpec) == isSubscription }
    if request.isMessage {
      self = .messages
    } else if let first = named.first {
      self = .multipart(written != nil && named.contains(usual) ? usual : first)
    } else if acceptance.takesAnyMultipart {
      self = .multipart(usual)
    } else if acceptance.namesEventStream {
      self = .graphQLEvents
    } else {
      return nil
    }
  }

  /// Apollo iOS and Python's gql need these values without quotes.
  var contentType: String {
    switch self {
    case .multipart(let kind): "\(MediaType.multipart);boundary=graphql;\(kind.parameter)"
    case .graphQLEvents, .plainEvents: MediaType.eventStream + "; charset=utf-8"
    case .messages: MediaType.json
    }
  }

  var multipartProtocol: MultipartProtocol? { if case .multipart(let kind) = self { kind } else { nil } }
  private var isMultipart: Bool { multipartProtocol != nil }

  var opening: [UInt8] { isMultipart ? Array(Self.delimiter.utf8) : [] }

  /// A client takes a part only when the next delimiter comes, so each part brings that along.
  func frame(_ result: [UInt8]) -> [UInt8] {
    switch self {
    case .multipart(.subscriptionSpec): Self.part("{\"payload\":".utf8 + result + "}".utf8)
    case .multipart: Self.part(result)
    case .graphQLEvents: "event: next\n".utf8 + Self.event(result)
    case .plainEvents: Self.event(result)
    case .messages: result
    }
  }

  var closing: [UInt8] {
    Array((isMultipart ? "--\r\n" : self == .graphQLEvents ? "event: complete\ndata:\n\n" : "").utf8)
  }

  /// A reply that has just one result, and has it at once.
  package func reply(of result: [UInt8]) -> WireReply {
    WireReply(head: .init(headers: [Header("Content-Type", contentType)]), body: opening + frame(result) + closing)
  }

  var heartbeat: [UInt8]? {
    switch self {
    case .multipart(.subscriptionSpec): Self.part(Array("{}".utf8))
    case .graphQLEvents, .plainEvents: Array(":\n\n".utf8)
    case .multipart, .messages: nil
    }
  }

  private static func part(_ json: [UInt8]) -> [UInt8] {
    "\r\ncontent-type: application/json\r\n\r\n".utf8 + json + delimiter.utf8
  }

  private static func event(_ text: [UInt8]) -> [UInt8] {
    let lines = text.filter { $0 != "\r" }.split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false)
    return lines.flatMap { Array("data: ".utf8) + $0 + "\n".utf8 } + "\n".utf8
  }
}
