import Foundation
import GraphQLContracts

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

extension ContractStub {
  /// Tests that block can keep every thread of the pool for more than the usual minute, and a late reply needs one.
  package var patientSession: URLSession {
    let configuration = configuration
    configuration.timeoutIntervalForRequest = 3600
    return URLSession(configuration: configuration)
  }

  package func send(_ query: String, _ variables: [String: ContractValue] = [:], method: StubMethod = .POST)
    async throws
    -> ContractValue
  {
    try ContractValue(
      json: await patientSession.graphQLRequest(
        url: Fixture.endpoint, query: query, variables: variables, method: method
      ).data
    )
  }

  package func post(_ body: String, as type: String = "application/json") async throws -> String {
    var request = URLRequest(url: Fixture.endpoint)
    (request.httpMethod, request.httpBody) = ("POST", Data(body.utf8))
    request.setValue(type, forHTTPHeaderField: "Content-Type")
    return String(decoding: try await session.data(for: request).0, as: UTF8.self)
  }

  package var errorCodes: [String] { findings.filter { $0.severity == .error }.map(\.code) }
}

/// How a request ended.
package enum Ending: Equatable {
  case success
  case failure(URLError.Code)
  case otherError(String)
}

package func ending(of request: () async throws -> Any) async -> Ending {
  do { _ = try await request() } catch {
    return (error as? URLError).map { .failure($0.code) } ?? .otherError("\(error)")
  }
  return .success
}

/// The findings of the failure that `body` throws; none if it throws nothing.
package func failure(isolation: isolated (any Actor)? = #isolation, of body: () async throws -> Any) async throws
  -> [ContractFinding]
{
  do { _ = try await body() } catch let failure as ContractFailure { return failure.findings }
  return []
}
