import ContractBase
import ContractCore
import ContractReplies

/// A real server's reply, parsed once, and the words for one that is of no use.
struct ServerReply {
  let body: [UInt8]
  let rendered: RenderedReply

  init(_ reply: WireReply) {
    body = reply.body
    rendered = RenderedReply(reply)
  }

  var status: Int { rendered.head.status }
  /// Its JSON, if it is JSON.
  var root: Value? { rendered.document?.root }
  var hasData: Bool { root?[.data]?.members != nil }
  var hasErrors: Bool { root?[.errors].map { !$0.isNull && $0.items?.isEmpty != true } ?? false }
  var lacksCredentials: Bool { [401, 403].contains(status) }
  var isBusy: Bool { [429, 503].contains(status) }

  private var said: String? {
    (root?[.errors]?.items?.first?[.message] ?? root?[.message] ?? root?["error"])?.string?.shortened(to: 300)
  }

  /// The status and the server's own words, with none of ours.
  var subject: String { "\(status) \(said ?? "")".trimmed }

  /// "it answered 502 with an HTML page"
  var explanation: String {
    let isHTML = body.drop(while: \.isWhitespace).starts(with: "<".utf8)
    let other =
      isHTML ? "an HTML page, not GraphQL" : hasData ? "data, which a client throws away" : "a body that isn't GraphQL"
    let content = said.map { "and said: \($0)" } ?? (body.isEmpty ? "with no body" : "with \(other)")
    let advice = lacksCredentials ? "; pass credentials with --header" : ""
    return "it answered \(status) \(content)\(advice)"
  }
}
