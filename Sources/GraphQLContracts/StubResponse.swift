import ContractCore
import ContractThreads
import Foundation

/// How an endpoint answers.
public struct StubResponse: Sendable {
  enum Answer: Sendable {
    case fixed(Reply)
    case dynamic(@Sendable (StubRequest) async throws -> StubResponse)
    case sequence([StubResponse])
  }

  let answer: Answer
  private var delay = 0.0
  private var gates: [Gate] = []
  private var headers: [Header] = []

  init(answer: Answer) { self.answer = answer }

  /// The responses of a sequence, or else itself.
  var steps: [StubResponse] {
    guard case .sequence(let responses) = answer else { return [self] }
    return responses.flatMap(\.steps).map { $0.modified(like: self) }
  }

  /// For a response that isn't a sequence. A handler runs in `context`.
  func source(in context: () -> CallerContext) -> ReplySource {
    if case .fixed(let reply) = answer { return .fixed(modified(reply)) }
    let context = context()
    return .handler { call in try await context.run { try await reply(to: StubRequest(received: call)) } }
  }

  /// The reply, after any handlers have run.
  private func reply(to request: StubRequest) async throws -> Reply {
    switch answer {
    case .fixed(let reply):
      return modified(reply)
    case .sequence:
      return Reply(body: Body(.failure("a handler answers one request, so it can't return a sequence")))
    case .dynamic(let handler):
      do { return modified(try await handler(request).reply(to: request)) } catch let error
        where error is URLError || error is CancellationError
      {
        // That is how a handler stubs a transport failure.
        return modified(Reply(error: error))
      }
    }
  }

  func modified(_ reply: Reply) -> Reply {
    var reply = reply
    reply.delay += delay
    reply.gates += gates
    reply.headers += headers
    return reply
  }

  private func modified(like other: StubResponse) -> StubResponse {
    var response = self
    response.delay += other.delay
    response.gates += other.gates
    response.headers += other.headers
    return response
  }

  /// Any status, headers and body.
  public static func raw(_ status: Int, headers: [String: String] = [:], body: StubBody = .empty) -> StubResponse {
    StubResponse(answer: .fixed(Reply(status: status, headers: [Header](headers), body: body.body)))
  }

  /// A response that a handler makes from each request.
  ///
  /// If the handler throws, the request fails with that error; and unless it is a `URLError`, so does
  /// ``ContractStub/verify(strict:)``.
  public static func dynamic(_ handler: @escaping @Sendable (StubRequest) async throws -> StubResponse) -> StubResponse
  {
    StubResponse(answer: .dynamic(handler))
  }

  /// No response: the request fails with this error.
  public static func failure(_ error: URLError) -> StubResponse { StubResponse(answer: .fixed(Reply(error: error))) }

  /// No response: the request fails with a `URLError` of this code.
  public static func failure(_ code: URLError.Code) -> StubResponse { failure(URLError(code)) }

  /// Each response answers one request, in turn, and the last all the rest.
  public static func sequence(_ responses: [StubResponse]) -> StubResponse {
    StubResponse(answer: .sequence(responses))
  }

  /// Each response answers one request, in turn, and the last all the rest.
  public static func sequence(_ responses: StubResponse...) -> StubResponse { sequence(responses) }

  /// The same response, sent this many seconds later. The request times out if that is past its timeout.
  public func delayed(by seconds: TimeInterval) -> StubResponse {
    var response = self
    response.delay += seconds > 0 ? seconds : 0
    return response
  }

  /// The same response, sent this much later. The request times out if that is past its timeout.
  public func delayed(by duration: Duration) -> StubResponse { delayed(by: duration.seconds) }

  /// The same response with one more header. Any that it has of that name stay, as several `Set-Cookie` need.
  public func addingHeader(_ name: String, _ value: String) -> StubResponse {
    var response = self
    response.headers.append(Header(name, value))
    return response
  }

  /// The same response, sent once the gate is open. The request can still be cancelled, or time out.
  public func held(by gate: StubGate) -> StubResponse {
    var response = self
    response.gates.append(gate.core)
    return response
  }
}

extension Duration {
  var seconds: Double { Double(components.seconds) + Double(components.attoseconds) / 1e18 }
}
