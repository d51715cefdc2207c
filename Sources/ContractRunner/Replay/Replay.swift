import Foundation
import GraphQLContracts
import GraphQLSyntax

/// One contract's round trip: the request to send, the router that must pick the contract, and the reply to expect.
final class Replay: Sendable {
  /// Loopback, so that a request that escaped the stub would go nowhere.
  static let origin = "http://127.0.0.1:9"
  static let graphQLURL = origin + "/graphql"

  let request: WireRequest
  private let document: RequestDocument?
  private let query: [UInt8]?
  private let router: Router
  private let position: Int
  private let reply: WireReply

  /// Nil for a contract that has no reply to send.
  init?(_ checked: CheckedContract, at position: Int, in router: Router) {
    guard var reply = checked.rendered?.wire else { return nil }
    let contract = checked.contract
    var request: WireRequest
    let call = contract.selector == nil ? nil : GraphQLCall(checked)
    query = call?.document?.text
    if case .http(let selector) = contract.target {
      request = WireRequest(
        method: contract.conditions.method ?? "GET",
        url: RequestURL(selector.sampleURL(origin: Self.origin, value: "1")))
    } else {
      request = WireRequest(
        method: contract.conditions.method ?? "POST", url: Self.graphQLURL, query: query,
        operationName: call?.operationName?.description, variables: checked.variables)
    }
    request.headers += contract.conditions.headers
    request.headers.removeAll { header in contract.conditions.headers[header.name].map { $0 != header.value } ?? false }
    reply.delay = 0
    let isAlone = router.earlierContract(than: position, answering: Call(request, graphQL: call)) != nil
    (self.router, self.position) = isAlone ? (Router([contract]), 0) : (router, position)
    (self.request, self.reply, document) = (request, reply, call?.document)
  }

  private var contract: Contract { router.contracts[position] }

  /// The stub's side: decodes and routes what arrived. Earlier contracts that have `times` count as used up.
  func answer(_ arrived: WireRequest) -> WireReply {
    let decoded = DecodedRequest(arrived) { text in
      let bytes = Array(text.utf8)
      return (bytes == query ? document : nil) ?? RequestDocument(text: bytes)
    }
    let call = Call(arrived, graphQL: decoded.calls.first)
    let scenario = contract.conditions.scenario
    let chosen = router.route(call, scenario: scenario, before: position + 1) {
      $0 == position || router.contracts[$0].conditions.times == nil
    }
    return chosen == position
      ? reply : .failure(.unsupportedURL, Router([contract]).explainMiss(of: call, scenario: scenario).message)
  }

  /// The client's side: what is wrong with what came back.
  func finding(status: Int?, header: (String) -> String?, body: [UInt8], error: (any Error)?)
    -> Finding?
  {
    let complaint: String? =
      if reply.error != nil || error != nil {
        reply.error != nil && (error as? URLError)?.code == (reply.error as? URLError)?.code
          ? nil : error.map { "it failed: \($0.localizedDescription)" } ?? "it didn't fail"
      } else if status != reply.status {
        "its status was \(status ?? 0), not \(reply.status)"
      } else if let wrong = Platform.deliverableHeaders(of: reply).first(where: { header($0.name) != $0.value }) {
        "its header \(wrong.name) didn't arrive as it is written"
      } else {
        body == reply.body ? nil : "its body didn't arrive byte for byte"
      }
    return complaint.map(failure)
  }

  func failure(_ complaint: String) -> Finding {
    Finding(
      .replayFailed, "this contract's own request wasn't answered as it says: \(complaint)", at: contract.location)
  }
}
