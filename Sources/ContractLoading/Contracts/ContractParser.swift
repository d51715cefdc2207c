import ContractBase
import ContractCore
import ContractFiles
import ContractReplies
import GraphQLSyntax

/// Reads one contract from its YAML.
struct ContractParser {
  let source: Source
  let catalog: OperationCatalog
  let reader: FileReader
  let dialect: Dialect
  let origin: Contract.Origin

  private static let contractKeys = MappingKeys(
    "a contract", "name graphQL http objects response scenario times unchecked javascript javascriptFile",
    allowsExtensions: true)
  private static let graphQLKeys = MappingKeys(
    "graphQL", "method operations query variables absent exact headers response javascript javascriptFile")
  private static let httpKeys = MappingKeys("http", "api headers response javascript javascriptFile")

  private static let scriptKeys = ["javascript", "javascriptFile"]

  static func holdsOnlyAnchors(_ item: Value) -> Bool {
    item.members.map { !$0.isEmpty && $0.allSatisfy { $0.key.utf8.starts(with: "x-".utf8) } } ?? false
  }

  /// The body files that a contract names, even if the contract is broken.
  static func bodyFiles(of item: Value) -> [String] {
    guard let response = item[.response] ?? (item[.graphQL] ?? item[.http])?[.response] else { return [] }
    return (response[.body].map { [$0] } ?? response[.events]?.items ?? []).compactMap { $0[.file]?.string }
  }

  func entry(_ item: Value) -> ContractFile.Entry {
    let first = item.members?.first?.keySpan
    let location = source[first.flatMap { $0.start >= item.span.start ? $0 : nil } ?? item.span]
    do {
      let contract = try contract(
        Mapping(item, keys: Self.contractKeys, in: source, code: .invalidContract, isLax: dialect.isLenient),
        at: location)
      return ContractFile.Entry(name: contract.name, location: location, contract: contract, faults: [])
    } catch {
      let name =
        item["name"]?.string ?? item[.graphQL]?["operations"]?.string ?? "contract at line \(location.position.line)"
      return ContractFile.Entry(name: name, location: location, contract: nil, faults: [Finding(error)])
    }
  }

  private func contract(_ mapping: Mapping, at location: Location) throws -> Contract {
    if mapping["objects"] != nil { return try objects(in: mapping, at: location) }
    let http = try mapping.mapping("http", keys: Self.httpKeys)
    let graphQL = dialect.isLenient && http != nil ? nil : try mapping.mapping("graphQL", keys: Self.graphQLKeys)
    guard let request = graphQL ?? http, graphQL == nil || http == nil else {
      throw Finding(
        .invalidContract, "a contract needs either graphQL or http, to say which requests it answers", at: location)
    }
    let (method, target) = try graphQL.map(graphQLTarget) ?? httpTarget(request)
    var conditions = Contract.Conditions(method: method, headers: try ReplyParser.headers(in: request))
    conditions.absent = try request.texts("absent").map { Name($0.text) }
    if let exact = request["exact"] {
      guard let flag = exact.boolean else { throw request.fault("exact must be true or false", at: exact) }
      conditions.isExact = flag
    }
    conditions.dialect = dialect
    conditions.scenario = try mapping.text("scenario")
    conditions.times = try mapping.integer("times", in: 1 ... .max, "a whole number from 1")
    return Contract(
      name: try mapping.text("name"), origin: origin, location: location, target: target, conditions: conditions,
      uncheckedReason: try uncheckedReason(in: mapping),
      doubts: dialect.isLenient ? [] : clashes(mapping, request, target: target),
      source: try replySource(mapping, request, at: location))
  }

  private func uncheckedReason(in mapping: Mapping) throws -> String? {
    if let value = mapping["unchecked"], value.string?.trimmed.isEmpty != false {
      throw mapping.fault("unchecked takes the reason, as text", at: value)
    }
    return try mapping.text("unchecked")
  }

  private func objects(in mapping: Mapping, at location: Location) throws -> Contract {
    for key in ["graphQL", "http", "response", "times"] + Self.scriptKeys {
      guard let value = mapping[key] else { continue }
      throw mapping.fault("objects answer no request, so \(key) belongs to a contract of its own", at: value)
    }
    return try .objects(
      mapping.entries("objects"), name: mapping.text("name"), origin: origin, at: location,
      scenario: mapping.text("scenario"), uncheckedReason: uncheckedReason(in: mapping))
  }

  /// What Voodoo would take another way.
  private func clashes(_ outer: Mapping, _ inner: Mapping, target: Contract.Target) -> [Finding] {
    var clashes: [Finding] = []
    if outer["response"] ?? inner["response"] != nil,
      let script = Self.scriptKeys.lazy.compactMap({ outer[$0] ?? inner[$0] }).first
    {
      let message =
        "this script never runs, since the contract has a response too; keep one, or set `dialect: voodoo`, where the script wins"
      clashes.append(Finding(.dialectClash, message, at: source[script.span]).naming("script"))
    }
    if case .http(.path(let segments, _)) = target, let pattern = segments.first(where: VoodooPath.isOwnPattern),
      let api = inner["api"]
    {
      let message = "\(pattern.shortened()) matches only itself; it is a pattern with `dialect: voodoo`"
      clashes.append(Finding(.dialectClash, message, at: source[api.span]).naming(pattern))
    }
    return clashes
  }

  private func replySource(_ outer: Mapping, _ inner: Mapping, at location: Location) throws -> ReplySource {
    if let second = inner["response"], outer["response"] != nil, !dialect.isLenient {
      throw inner.fault("this contract has two responses; keep one", at: second)
    }
    let response = outer["response"] ?? inner["response"]
    if response == nil || dialect.prefersScriptToResponse, let script = try script(in: outer) ?? script(in: inner) {
      return .script(script)
    }
    guard let response else { throw Finding(.invalidContract, "this contract has no response", at: location) }
    return .fixed(try ReplyParser(source: source, dialect: dialect).reply(response))
  }

  private func script(in mapping: Mapping) throws -> Result<Source, Finding>? {
    guard let key = Self.scriptKeys.first(where: { mapping[$0] != nil }), let value = mapping[key] else { return nil }
    guard origin != .posted else { throw mapping.fault("a posted contract can't have a script", at: value) }
    let text = try mapping.text(value, for: key)
    guard key != Self.scriptKeys[0] else { return .success(source.embedded(text, at: value.span)) }
    let file = Result { try reader.text(Body.locate(text, near: source.path)) }.mapError {
      Finding($0).placed(at: source[value.span])
    }
    return dialect.loadsScriptsAtOnce ? .success(try file.get()) : file
  }

  private func graphQLTarget(_ mapping: Mapping) throws -> (String?, Contract.Target) {
    let method = try mapping.text("method")?.uppercased()
    if let value = mapping["method"], method != "GET", method != "POST" {
      throw mapping.fault("method must be get or post, but is \(value.summary)", at: value)
    }
    let names = try mapping.texts("operations")
    let variables = try mapping.entries("variables")
    if let query = mapping["query"], names.isEmpty {
      guard let text = query.string else {
        throw mapping.fault(
          "query must be text, but is \(query.summary); put it in quotes, or after `query: |`", at: query)
      }
      return (
        method,
        .graphQL(
          try GraphQLSelector(query: source.embedded(text, at: query.span), sharing: catalog.fragment),
          variables: variables)
      )
    }
    guard !names.isEmpty, mapping["query"] == nil || dialect.isLenient else {
      throw mapping.fault(
        "graphQL needs either operations or query, and not both", at: mapping["query"] ?? mapping.value)
    }
    // A name has no commas, so `a, b` can only mean a list.
    let uses = names.flatMap { text, value in
      text.utf8.split(separator: UInt8(ascii: ","), omittingEmptySubsequences: false).map {
        NameUse(Name($0.text.trimmed), at: source[value.span])
      }
    }
    return (method, .graphQL(try GraphQLSelector(names: uses), variables: variables))
  }

  private func httpTarget(_ mapping: Mapping) throws -> (String?, Contract.Target) {
    let words = try mapping.text("api")?.utf8.split(whereSeparator: \.isWhitespace).map(\.text) ?? []
    guard words.count == 2, words[0].utf8.allSatisfy(\.isLetter) else {
      throw mapping.fault(
        "api must be a method and a path, such as `get /users/:id`", at: mapping["api"] ?? mapping.value)
    }
    var selector = HTTPSelector(words[1])
    if dialect.hasPartialWildcards, case .path(let segments, _) = selector { selector = .voodoo(VoodooPath(segments)) }
    return (words[0].uppercased(), .http(selector))
  }
}

extension Name {
  fileprivate static let response = Name("response")
  fileprivate static let graphQL = Name("graphQL")
  fileprivate static let http = Name("http")
  fileprivate static let body = Name("body")
  fileprivate static let events = Name("events")
  fileprivate static let file = Name("file")
}
