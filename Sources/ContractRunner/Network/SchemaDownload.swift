import ContractBase
import ContractCore
import ContractFiles
import GraphQLSyntax
import GraphQLTypes

/// Gets a schema from a URL, which may be a GraphQL endpoint or a file on a web server.
struct SchemaDownload {
  private enum Outcome {
    case schema(Source)
    case refused(ServerReply)
  }

  private let url: String
  private let name: String
  private let client: HTTPClient

  init(_ url: String, network: NetworkOptions) {
    self.url = url
    name = RequestURL(url).redacted
    client = HTTPClient(network)
  }

  /// The URL's ending decides which way is tried first.
  func fetch() throws -> Source {
    let isFile = FileScanner.schemaSuffixes.contains(FilePath.suffix(of: name))
    var refusals: [ServerReply] = []
    do {
      for way in isFile ? [get, introspect] : [introspect, get] {
        switch try way() {
        case .schema(let source): return source
        case .refused(let reply): refusals.append(reply)
        }
        if refusals[0].status == 429 { break }
      }
    } catch let failure as HTTPClient.Failure {
      if refusals.isEmpty || isFile { throw unusable(client.explain(failure)) }
    }
    let telling = refusals.first(where: \.lacksCredentials) ?? refusals.first(where: \.hasErrors) ?? refusals[0]
    throw unusable(telling.explanation)
  }

  private func unusable(_ reason: String) -> Finding {
    Finding(.unusableSchema, "can't get the schema from \(name): \(reason)", at: nil).quotingServer
  }

  private func get() throws -> Outcome {
    let reply = ServerReply(try client.send(WireRequest(method: "GET", url: RequestURL(url))))
    guard reply.status == 200, !reply.hasErrors, let source = try? TextFile.decode(reply.body, path: name),
      TextFile.disguise(of: source) == nil
    else { return .refused(reply) }
    // An endpoint may greet a GET with any text, so only a file's name lets a faulty schema through to be explained.
    let isSchema =
      FileScanner.graphQLSuffixes.contains(FilePath.suffix(of: name))
      || reply.root.map { ($0[.data] ?? $0)["__schema"] != nil }
        ?? ((try? Parser.parse(source, allowingOlderSDL: true))?.types.isEmpty == false)
    return isSchema ? .schema(source) : .refused(reply)
  }

  /// A server that rejects the newer fields gets simpler queries.
  private func introspect() throws -> Outcome {
    var reply = ServerReply(WireReply())
    for query in IntrospectionQuery.all {
      let request = WireRequest(
        method: "POST", url: url, query: Array(query.text.utf8), operationName: "IntrospectionQuery", variables: [])
      reply = ServerReply(try client.send(request))
      // Errors beside the data mean that part of the schema may be missing.
      if reply.root?[.data]?["__schema"]?.members != nil, !reply.hasErrors {
        return .schema(try TextFile.decode(reply.body, path: name))
      }
      guard reply.hasErrors || [400, 422].contains(reply.status), !reply.lacksCredentials, !reply.isBusy else { break }
    }
    return .refused(reply)
  }
}
