import ContractBase

/// One stub: which requests it answers, and with what. Contract files and Swift endpoints both become these.
package final class Contract: Sendable {
  package enum Target: Sendable {
    case graphQL(GraphQLSelector, variables: [Value.Member])
    case http(HTTPSelector)
    /// Whatever nothing else answers.
    case anything
    /// No request: it declares objects for filled replies, under the names of their types.
    case objects([Value.Member])
  }

  package struct Conditions: Sendable {
    /// In upper case; nil for any.
    package var method: String?
    package var headers: [Header]
    package var scenario: String?
    package var times: Int?
    /// Variables that the request must not have.
    package var absent: [Name] = []
    /// Whether a request may have no more than the selector and the variables say, as for a recording.
    package var isExact = false
    package var filter: RequestFilter?
    package var dialect = Dialect.contracts

    package init(method: String? = nil, headers: [Header] = [], scenario: String? = nil, times: Int? = nil) {
      self.method = method
      self.headers = headers
      self.scenario = scenario
      self.times = times
    }
  }

  /// Where it comes from, which decides how much is asked of it.
  package enum Origin: Equatable, Sendable {
    case file
    /// A test's own, which needs to fit only the requests that it gets.
    case endpoint
    /// An endpoint, as it is read in a test's source.
    case source
    /// An exchange of a HAR file or a WireMock mapping. Its selector is the whole of its request.
    case recording
    /// It came in a request, and so may have no file read.
    case posted
  }

  package let name: String
  package let origin: Origin
  /// Where it is declared. The spans of its values refer to this location's source.
  package let location: Location
  package let target: Target
  package let conditions: Conditions
  package let uncheckedReason: String?
  package let source: ReplySource
  /// Warnings about how it is written.
  package let doubts: [Finding]
  /// The one operation that it can answer, if its selector says.
  package let soleName: Name?

  package init(
    name: String?, origin: Origin = .file, location: Location, target: Target, conditions: Conditions = Conditions(),
    uncheckedReason: String? = nil, doubts: [Finding] = [], source: ReplySource
  ) {
    self.origin = origin
    self.location = location
    self.target = target
    self.conditions = conditions
    self.uncheckedReason = uncheckedReason
    self.source = source
    self.doubts = doubts
    switch target {
    case .graphQL(.operations(let uses), _): soleName = uses.count == 1 ? uses[0].name : nil
    case .graphQL(.query(let selector, _), _): soleName = selector.name
    case .graphQL(.queries, _), .http, .anything, .objects: soleName = nil
    }
    switch target {
    case .graphQL(let selector, _): self.name = name ?? selector.title
    case .http(let selector):
      self.name = name ?? [conditions.method, selector.description].compactMap { $0 }.joined(separator: " ")
    case .anything: self.name = name ?? "any request"
    case .objects(let types): self.name = name ?? "objects: \(types.map(\.key.description).joined(separator: ", "))"
    }
  }

  package var selector: GraphQLSelector? { if case .graphQL(let selector, _) = target { selector } else { nil } }
  package var variables: [Value.Member] { if case .graphQL(_, let variables) = target { variables } else { [] } }
  package var objects: [Value.Member]? { if case .objects(let types) = target { types } else { nil } }
  /// Its reply, if that is written down.
  package var reply: Reply? { if case .fixed(let reply) = source { reply } else { nil } }

  package var isScripted: Bool { if case .script = source { true } else { false } }
  package var isForPlainHTTP: Bool { if case .http = target { true } else { false } }

  package func isActive(in scenario: String?) -> Bool { conditions.scenario == nil || conditions.scenario == scenario }
}

extension Contract: Hashable {
  package static func == (left: Contract, right: Contract) -> Bool { left === right }
  package func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}

/// A test of requests that is written in Swift.
package final class RequestFilter: Sendable {
  /// What it has against a request, if anything, in words that complete "the nearest stub ...".
  package let objection: @Sendable (ReceivedCall) -> String?
  /// The variables of which it needs all or a part to be absent.
  package let absentVariables: [Name]

  package init(absentVariables: [Name], _ objection: @escaping @Sendable (ReceivedCall) -> String?) {
    self.absentVariables = absentVariables
    self.objection = objection
  }
}
