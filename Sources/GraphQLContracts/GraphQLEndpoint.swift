import ContractBase
import ContractCore
import Foundation
import GraphQLSyntax

/// Answers GraphQL requests, at any URL.
public struct GraphQLEndpoint: StubEndpoint {
  /// Which requests an endpoint answers.
  public struct Selector: Sendable {
    private let names: [String]
    private let query: String?

    /// Requests whose document has every one of these operations, and that run one of them.
    public static func operations(_ names: String...) -> Selector { operations(names) }

    /// Requests whose document has every one of these operations, and that run one of them.
    public static func operations(_ names: [String]) -> Selector { Selector(names: names, query: nil) }

    /// Requests that select at least these fields, with these arguments. An argument given as `$name` matches any value.
    public static func query(_ query: some CustomStringConvertible) -> Selector {
      Selector(names: [], query: query.description)
    }

    func resolved(at location: Location, catalog: OperationCatalog) throws -> GraphQLSelector {
      if let query {
        return try GraphQLSelector(
          query: Source(bytes: Array(query.utf8), blaming: location), sharing: catalog.fragment)
      }
      guard !names.isEmpty else { throw Finding(.invalidContract, ".operations needs at least one name", at: location) }
      return try GraphQLSelector(names: names.map { NameUse(Name($0), at: location) })
    }
  }

  /// What the endpoint says.
  public let definition: StubDefinition

  /// Makes an endpoint.
  ///
  /// - Parameters:
  ///   - selector: Which requests it answers.
  ///   - method: The HTTP method, or nil for any.
  ///   - variables: Values that the request's variables must contain, as Swift values, with `nil` for null.
  ///   - absent: Variables that the request must not have, not even as null. Each may be a path, as `input.note` is.
  ///   - url: Where the request must go, for an app with several services. It may have more query items.
  ///   - headers: Headers that the request must have.
  ///   - predicate: A last test, of the requests that match in all else. It must not wait.
  ///   - name: What messages call it. The default is the operation's name, or else its root fields.
  ///   - scenario: The only scenario in which it is active.
  ///   - times: How many requests it answers before it is used up.
  ///   - unchecked: Why its reply isn't type-checked, for a test of a broken one.
  ///   - response: How it answers.
  ///   - file: The file to blame.
  ///   - line: The line to blame.
  public init(
    _ selector: Selector, method: StubMethod? = nil, variables: [String: Any?] = [:], absent: [String] = [],
    url: URL? = nil, headers: [String: String] = [:], where predicate: (@Sendable (StubRequest) -> Bool)? = nil,
    name: String? = nil, scenario: String? = nil, times: Int? = nil, unchecked: String? = nil, response: StubResponse,
    file: StaticString = #filePath, line: UInt = #line
  ) {
    let values = Result { try Value(converting: variables, using: nil, nils: .absent, at: [.key(.variables)]) }
    definition = StubDefinition(
      .graphQL(selector, variables: values), method: method, headers: headers,
      filter: RequestFilter(url: url, absent: absent, where: predicate), name: name, scenario: scenario, times: times,
      unchecked: unchecked, response: response, file: file, line: line)
  }
}
