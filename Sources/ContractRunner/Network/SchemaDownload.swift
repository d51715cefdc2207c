import GraphQLContracts
import GraphQLSyntax
import GraphQLTypes

/// Asks a server for its schema, with simpler queries for one that rejects the newer fields.
enum SchemaDownload {
  static func fetch(_ url: String, network: NetworkOptions) throws -> Source {
    let (client, name) = (HTTPClient(network), RequestURL(url).redacted)
    var complaint = ""
    do {
      // A URL that ends in a schema's extension is a file on a web server.
      let isFile = FileScanner.graphQLSuffixes.union(["json"]).contains(FilePath.suffix(of: name))
      if isFile, case let reply = try client.send(WireRequest(method: "GET", url: RequestURL(url))),
        reply.status == 200,
        reply.json?.root[.errors] == nil, let source = try? TextFile.decode(reply.body, path: name),
        TextFile.disguise(of: source) == nil
      {
        return source
      }
      for query in IntrospectionQuery.allCases {
        let reply = try client.send(
          WireRequest(
            method: "POST", url: url, query: Array(query.text.utf8), operationName: "IntrospectionQuery", variables: [])
        )
        let root = reply.json?.root
        // Errors beside the data mean that part of the schema may be missing.
        if root?[.data]?["__schema"]?.members != nil, root?[.errors]?.items?.isEmpty != false {
          return try TextFile.decode(reply.body, path: name)
        }
        complaint = reply.complaint
        guard root?[.errors] != nil || [400, 422].contains(reply.status), ![401, 403, 429].contains(reply.status) else {
          break
        }
      }
    } catch let failure as HTTPClient.Failure {
      complaint = failure.reason
    }
    throw Finding(
      .unusableSchema, "can't get the schema from \(name): \(Redactor(network.headers).redact(complaint))", at: nil)
  }
}
