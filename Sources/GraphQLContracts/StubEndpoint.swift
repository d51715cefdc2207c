import ContractCore
import GraphQLSyntax

/// A stub written in Swift: a ``GraphQLEndpoint``, an ``HTTPEndpoint`` or a ``CatchAllEndpoint``.
public protocol StubEndpoint: Sendable {
  /// What the endpoint says. A type of your own can be an endpoint by returning a built-in one's.
  var definition: StubDefinition { get }
}

/// What an endpoint says. Only the built-in endpoints make one.
public struct StubDefinition: Sendable {
  enum Target: Sendable {
    case graphQL(GraphQLEndpoint.Selector, variables: [Value.Member])
    case http(HTTPSelector)
    case anything
  }

  let name: String?
  let location: Location
  let target: Target
  let conditions: Contract.Conditions
  let uncheckedReason: String?
  let response: StubResponse

  init(
    _ target: Target, method: StubMethod? = nil, headers: [String: String] = [:], name: String? = nil,
    scenario: String? = nil,
    times: Int? = nil, unchecked: String? = nil, response: StubResponse, file: StaticString, line: UInt
  ) {
    self.name = name
    self.target = target
    self.response = response
    location = .line(Int(line), of: "\(file)")
    conditions = Contract.Conditions(
      method: method?.description, headers: [Header](headers), scenario: scenario, times: times)
    uncheckedReason = unchecked
  }

  func contract(catalog: OperationCatalog) throws -> Contract {
    if let times = conditions.times, times < 1 {
      throw Finding(.invalidContract, "times must be at least 1, but is \(times)", at: location)
    }
    let resolved: Contract.Target
    switch target {
    case .graphQL(let selector, let variables):
      resolved = .graphQL(try selector.resolved(at: location, catalog: catalog), variables: variables)
    case .http(let selector): resolved = .http(selector)
    case .anything: resolved = .anything
    }
    return Contract(
      name: name, location: location, target: resolved, conditions: conditions, uncheckedReason: uncheckedReason,
      producer: response.producer)
  }
}

/// Collects endpoints, with `if`, `switch` and `for`.
@resultBuilder
public enum StubEndpointBuilder {
  /// One endpoint.
  public static func buildExpression(_ endpoint: any StubEndpoint) -> [any StubEndpoint] { [endpoint] }
  /// An array of endpoints.
  public static func buildExpression(_ endpoints: [any StubEndpoint]) -> [any StubEndpoint] { endpoints }
  /// The endpoints of a block, in order.
  public static func buildBlock(_ parts: [any StubEndpoint]...) -> [any StubEndpoint] { parts.flatMap { $0 } }
  /// An `if` with no `else`.
  public static func buildOptional(_ endpoints: [any StubEndpoint]?) -> [any StubEndpoint] { endpoints ?? [] }
  /// The first branch of an `if` or a `switch`.
  public static func buildEither(first endpoints: [any StubEndpoint]) -> [any StubEndpoint] { endpoints }
  /// The second branch of an `if` or a `switch`.
  public static func buildEither(second endpoints: [any StubEndpoint]) -> [any StubEndpoint] { endpoints }
  /// A `for` loop.
  public static func buildArray(_ parts: [[any StubEndpoint]]) -> [any StubEndpoint] { parts.flatMap { $0 } }
}
