import ContractBase
import ContractCore
import ContractEngine
import ContractTransport
import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// One contract's round trip: the request to send, the engine that must answer it, and the reply to expect.
final class Replay: Sendable {
  /// What came back.
  struct Arrival {
    let status: Int?
    let header: (String) -> String?
    let body: [UInt8]
    let error: (any Error)?
  }

  /// The raw values are stored in baselines.
  enum Fault: String {
    case failure, success, status, header, body, silence
  }

  private static let base = URL(string: WireRequest.sampleURL) ?? URL(fileURLWithPath: "/")

  /// It stays empty, since a script's replay sends what its check made.
  private static let cache = SharedCache()

  let request: URLRequest
  let engine: Engine
  private let contract: Contract
  private let expected: ExpectedReply

  init(
    _ checked: CheckedContract, at position: Int, in router: Router, project: Project, expecting expected: ExpectedReply
  ) {
    self.expected = expected
    contract = checked.contract
    let call = contract.selector == nil ? nil : GraphQLCall(checked)
    let query = call?.document?.text
    let request = WireRequest(
      for: contract, query: query, operationName: call?.operationName, variables: checked.variables)
    self.request = request.urlRequest(base: Self.base)

    // A contract that an earlier one hides has been reported, and is replayed alone.
    let isHidden = router.hides(position, from: Call(request, graphQL: call))
    var routes = Routes(isHidden ? Router([contract]) : router, scenario: contract.conditions.scenario)
    routes.sequenceStart = isHidden ? 0 : position
    // What the check has parsed and read isn't done again.
    var memory = EngineMemory()
    if let query, let document = call?.document { memory.keep(document, withText: query) }
    if let reply = checked.rendered { memory.keep(reply.unparsed, for: contract) }
    engine = Engine(
      routes, in: .project(project), at: contract.location, isReplay: true, memory: memory, cache: Self.cache)
  }

  /// What is wrong with what came back.
  func finding(for arrival: Arrival) -> Finding? {
    if !engine.hasAnswered(by: contract), let received = engine.calls.first {
      let miss = [contract].explainMiss(of: received.call, scenario: contract.conditions.scenario)
      return failure(.failure, "it failed: \(miss.message)")
    }
    if let error = arrival.error {
      let isAsWritten = expected.error != nil && (error as? URLError)?.code == expected.error
      return isAsWritten ? nil : failure(.failure, "it failed: \(error.localizedDescription)")
    }
    guard expected.error == nil else { return failure(.success, "it didn't fail") }
    guard arrival.status == expected.head.status else {
      return failure(.status, "its status was \(arrival.status ?? 0), not \(expected.head.status)")
    }
    if let wrong = Platform.deliverableHeaders(of: expected.head).first(where: { arrival.header($0.name) != $0.value })
    {
      return failure(.header, "its header \(wrong.name) didn't arrive as it is written")
    }
    return expected.isMet(by: arrival.body) ? nil : failure(.body, "its body didn't arrive byte for byte")
  }

  func failure(_ fault: Fault, _ complaint: String) -> Finding {
    let message = "this contract's own request wasn't answered as it says: \(complaint)"
    return Finding(.replayFailed, message, at: contract.location).naming(fault.rawValue)
  }
}
