import ContractBase
import ContractCore
import ContractThreads
import Foundation

/// A stub written in Swift: a ``GraphQLEndpoint``, an ``HTTPEndpoint``, a ``CatchAllEndpoint`` or a ``StubObject``.
public protocol StubEndpoint: Sendable {
  /// What the endpoint says. A type of your own can be an endpoint by returning a built-in one's.
  var definition: StubDefinition { get }
}

/// What an endpoint says. Only the built-in endpoints make one.
public struct StubDefinition: Sendable {
  enum Target: Sendable {
    /// Variables that have no JSON fail the endpoint when it is added, since making one can't throw.
    case graphQL(GraphQLEndpoint.Selector, variables: Result<Value, any Error>)
    case http(HTTPSelector)
    case anything
    case objects([Value.Member])
  }

  let name: String?
  let location: Location
  let target: Target
  let conditions: Contract.Conditions
  let uncheckedReason: String?
  let response: StubResponse

  init(
    _ target: Target, method: StubMethod? = nil, headers: [String: String] = [:], filter: RequestFilter? = nil,
    name: String? = nil, scenario: String? = nil, times: Int? = nil, unchecked: String? = nil, response: StubResponse,
    file: StaticString, line: UInt
  ) {
    self.name = name
    self.target = target
    self.response = response
    location = .line(Int(line), of: "\(file)")
    var conditions = Contract.Conditions(
      method: method?.description, headers: [Header](headers), scenario: scenario, times: times)
    conditions.filter = filter
    self.conditions = conditions
    uncheckedReason = unchecked
  }

  /// A sequence is a contract for each of its steps, all but the last of which answer once.
  func contracts(catalog: OperationCatalog, context: () -> CallerContext) throws -> [Contract] {
    if let times = conditions.times, times < 1 {
      throw Finding(.invalidContract, "times must be at least 1, but is \(times)", at: location)
    }
    let resolved: Contract.Target
    switch target {
    case .graphQL(let selector, let variables):
      let values = try variables.mapError { Finding($0).placed(at: location) }.get()
      resolved = .graphQL(try selector.resolved(at: location, catalog: catalog), variables: values.members ?? [])
    case .http(let selector): resolved = .http(selector)
    case .anything: resolved = .anything
    case .objects(let types):
      return [
        try .objects(
          types, origin: .endpoint, at: location, scenario: conditions.scenario, uncheckedReason: uncheckedReason)
      ]
    }
    let steps = response.steps.prefix(conditions.times ?? .max)
    guard !steps.isEmpty else { throw Finding(.invalidContract, ".sequence needs at least one response", at: location) }
    var contracts: [Contract] = []
    for (index, step) in steps.enumerated() {
      var conditions = conditions
      conditions.times = index < steps.count - 1 ? 1 : conditions.times.map { $0 - index }
      contracts.append(
        Contract(
          name: contracts.first.map { "\($0.name) #\(index + 1)" } ?? name, origin: .endpoint, location: location,
          target: resolved,
          conditions: conditions, uncheckedReason: uncheckedReason, source: step.source(in: context)))
    }
    return contracts
  }
}

extension RequestFilter {
  /// Passes the requests that pass each test that is given. It is nil if none is.
  convenience init?(url: URL? = nil, absent: [String] = [], where predicate: (@Sendable (StubRequest) -> Bool)?) {
    guard url != nil || !absent.isEmpty || predicate != nil else { return nil }
    let wanted = url.map { RequestURL($0.absoluteString) }
    let variables = absent.map { Name(String($0.prefix { $0 != "." && $0 != "[" })) }
    self.init(absentVariables: variables) { received in
      if let wanted, !received.call.request.url.includes(wanted) { return "needs the URL \(wanted.redacted)" }
      let request = StubRequest(received: received)
      if let sent = absent.first(where: { ContractValue(request.variables)[path: $0] != .none }) {
        return "needs the variable \(sent) to be absent, but the request has it"
      }
      return predicate?(request) == false ? "has a `where` that the request doesn't pass" : nil
    }
  }
}

extension [any StubEndpoint] {
  /// Their handlers run with the task-local values of the caller.
  func contracts(catalog: OperationCatalog) throws -> [Contract] {
    let context = Once<CallerContext>()
    return try flatMap { try $0.definition.contracts(catalog: catalog) { context.get(CallerContext.init) } }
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
