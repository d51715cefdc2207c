import ContractBase

/// Where a contract's replies come from.
package enum ReplySource: Sendable {
  /// One that is written down, in a contract file or in Swift.
  case fixed(Reply)
  /// A script's `response(request, cache)`. A file that is missing is an error only when the script is needed.
  case script(Result<Source, Finding>)
  /// The test's own code.
  case handler(@Sendable (ReceivedCall) async throws -> Reply)
  /// The schema's description of itself.
  case introspection
  /// One that goes out just as it is given, such as a static file.
  case verbatim(@Sendable (WireRequest) throws -> WireReply)
  /// A real server's, with what is wrong with it. The closure may block.
  case upstream(@Sendable (ReceivedCall) throws -> (reply: WireReply, findings: [Finding]))
}
