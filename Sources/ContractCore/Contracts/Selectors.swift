import ContractBase
import GraphQLSyntax

/// Which GraphQL requests a contract answers.
package enum GraphQLSelector: Sendable {
  case operations([NameUse])
  /// A subset of the request's operation, and the document that it was written in.
  indirect case query(ResolvedOperation, Document)
  /// Each is a subset of an operation of the request's document, and one of those is run.
  indirect case queries([ResolvedOperation], Document)

  package init(names: [NameUse]) throws {
    if let bad = names.first(where: { !$0.name.isGraphQLName }) {
      let message =
        "\(Value(bad.name.description.shortened()).json) isn't an operation's name; for GraphQL text, use query"
      throw Finding(.invalidContract, message, at: bad.location)
    }
    var seen = NameIndex()
    self = .operations(names.filter { seen.add($0.name) == nil })
  }

  /// `shared` gives the fragments that the text doesn't define.
  package init(query: Source, sharing shared: (FragmentSpread) -> FragmentDefinition?) throws {
    let document = try Parser.parse(query)
    let operations = document.resolvedOperations(sharing: shared)
    guard !operations.isEmpty else {
      throw Finding(.invalidContract, "a query selector needs an operation", at: query.start)
    }
    self = operations.count == 1 ? .query(operations[0], document) : .queries(operations, document)
  }

  package var queries: [ResolvedOperation] {
    switch self {
    case .operations: []
    case .query(let operation, _): [operation]
    case .queries(let operations, _): operations
    }
  }

  var title: String {
    switch self {
    case .operations(let names): names.map(\.name.description).joined(separator: ", ")
    case .query, .queries: queries.map(\.title).joined(separator: ", ")
    }
  }
}

/// Which plain HTTP requests a contract answers.
package enum HTTPSelector: Sendable, CustomStringConvertible {
  /// Segments, where `:name` and `*` stand for any one, and a last `**` for all the rest. Query items must be present.
  case path([String], query: [(name: String, value: String)])
  case url(RequestURL)
  case fileExtension(String)
  case voodoo(VoodooPath)

  /// A path, or a whole URL.
  package init(_ text: String) {
    let url = RequestURL(text)
    self = url.origin.isEmpty ? .path(url.segments, query: url.queryItems) : .url(url)
  }

  package var description: String {
    switch self {
    case .path(let segments, _): "/" + segments.joined(separator: "/")
    case .url(let url): url.text
    case .voodoo(let path): path.text
    case .fileExtension(let suffix): "*.\(suffix)"
    }
  }

  /// The values of the path's parameters, or nil if the URL doesn't match.
  package func parameters(in url: RequestURL) -> [String: String]? {
    switch self {
    case .voodoo(let path):
      return path.parameters(in: url.segments)
    case .url(let wanted):
      let items = { (url: RequestURL) in
        url.queryItems.map { [$0.name, $0.value] }.sorted { $0.lexicographicallyPrecedes($1) }
      }
      return url.isOn(wanted.origin) && wanted.segments == url.segments && items(wanted) == items(url) ? [:] : nil
    case .fileExtension(let suffix):
      return url.segments.last?.lowercased().hasSuffix("." + suffix.lowercased()) == true ? [:] : nil
    case .path(let pattern, let query):
      let segments = url.segments
      let items = query.isEmpty ? [] : url.queryItems
      guard pattern.last == "**" ? segments.count >= pattern.count - 1 : segments.count == pattern.count,
        query.allSatisfy({ wanted in items.contains { $0 == wanted } })
      else { return nil }
      var parameters: [String: String] = [:]
      for (wanted, segment) in zip(pattern, segments) {
        guard Self.isWildcard(wanted) || wanted == segment else { return nil }
        if wanted.hasPrefix(":") { parameters[String(wanted.dropFirst())] = segment }
      }
      return parameters
    }
  }

  package static func isWildcard(_ segment: String) -> Bool {
    segment.hasPrefix(":") || segment == "*" || segment == "**"
  }

  /// A URL that this matches, with `value` for each parameter.
  package func sampleURL(origin: String, value: String) -> String {
    switch self {
    case .url(let url): return url.encoded
    case .voodoo(let path): return origin + path.sample(value)
    case .fileExtension(let suffix): return "\(origin)/\(value).\(RequestURL.escaped(suffix))"
    case .path(let segments, let query):
      let path = segments.map { Self.isWildcard($0) ? value : RequestURL.escaped($0) }.joined(separator: "/")
      return "\(origin)/\(path)" + RequestURL.queryString(query)
    }
  }
}
