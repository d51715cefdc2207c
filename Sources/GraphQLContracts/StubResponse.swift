import ContractCore
import Foundation
import GraphQLSyntax

/// How an endpoint answers.
public struct StubResponse: Sendable {
  enum Answer: Sendable {
    case fixed(Reply)
    case dynamic(delay: Double, @Sendable (StubRequest) async throws -> StubResponse)
  }

  let answer: Answer

  var producer: any ReplyProducer {
    switch answer {
    case .fixed(let reply):
      FixedProducer(reply)
    case .dynamic(let delay, let handler):
      DynamicProducer(delay: delay) { call in
        let request = StubRequest(call)
        return try await handler(request).reply(to: request)
      }
    }
  }

  /// The reply, after any handlers have run.
  private func reply(to request: StubRequest) async throws -> Reply {
    switch answer {
    case .fixed(let reply): reply
    case .dynamic(let delay, let handler): try await handler(request).delayed(by: delay).reply(to: request)
    }
  }

  /// Any status, headers and body.
  public static func raw(_ status: Int, headers: [String: String] = [:], body: StubBody = .empty) -> StubResponse {
    StubResponse(answer: .fixed(Reply(status: status, headers: [Header](headers), body: body.body)))
  }

  /// A response that a handler makes from each request.
  ///
  /// If the handler throws, the request fails with that error; and unless it is a `URLError`, so does
  /// ``ContractStub/verify()``.
  public static func dynamic(_ handler: @escaping @Sendable (StubRequest) async throws -> StubResponse) -> StubResponse
  {
    StubResponse(answer: .dynamic(delay: 0, handler))
  }

  /// No response: the request fails with this error.
  public static func failure(_ error: URLError) -> StubResponse { StubResponse(answer: .fixed(Reply(error: error))) }

  /// No response: the request fails with a `URLError` of this code.
  public static func failure(_ code: URLError.Code) -> StubResponse { failure(URLError(code)) }

  /// 200 with `{ "data": data }`.
  public static func graphQL(data: ContractValue) -> StubResponse { ok(body: .json(["data": data])) }

  /// 200 with these errors, and with `data` if it is given. A string stands for an error with that message.
  public static func graphQL(data: ContractValue? = .none, errors: [ContractValue]) -> StubResponse {
    let entries = errors.map { $0.string == nil ? $0.value : Value(object: ["message": $0.value]) }
    return ok(body: .json(ContractValue(Value(object: ["errors": Value(entries), "data": data?.value]))))
  }

  /// The same response, sent this many seconds later. The request times out if that is past its timeout.
  public func delayed(by seconds: TimeInterval) -> StubResponse {
    switch answer {
    case .fixed(var reply):
      reply.delay += seconds > 0 ? seconds : 0
      return StubResponse(answer: .fixed(reply))
    case .dynamic(let delay, let handler):
      return StubResponse(answer: .dynamic(delay: delay + (seconds > 0 ? seconds : 0), handler))
    }
  }
}
