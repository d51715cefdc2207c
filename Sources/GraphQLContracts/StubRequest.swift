import ContractBase
import ContractCore
import ContractTransport
import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

/// A request that the app sent, decoded.
public struct StubRequest: Sendable, CustomStringConvertible {
  /// A file of a GraphQL upload.
  public struct Upload: Hashable, Sendable {
    /// The part's name, which the request's `map` refers to.
    public let name: String
    /// The file's name. It also stands in ``StubRequest/variables``, where the file goes.
    public let filename: String?
    /// The part's media type.
    public let contentType: String?
    /// The file's contents.
    public let data: Data
  }

  let received: ReceivedCall

  private var call: Call { received.call }

  /// The request, with the session's additional headers, and with its body in `httpBody` however it was sent.
  public var urlRequest: URLRequest {
    call.request.original as? URLRequest ?? call.request.urlRequest(base: URL(fileURLWithPath: "/"))
  }
  /// The values of the `:parameters` in the path of the ``HTTPEndpoint`` that answered.
  public var pathParameters: [String: String] { received.pathParameters }
  /// The cache of the stub that got it.
  public var cache: StubCache { StubCache(core: received.cache) }

  /// The HTTP method.
  public var method: StubMethod { StubMethod(call.request.method) }
  /// The URL.
  public var url: URL { urlRequest.url ?? URL(fileURLWithPath: "/") }
  /// The HTTP headers. ``header(_:)`` finds one by its name in any letter case.
  public var headers: [String: String] { urlRequest.allHTTPHeaderFields ?? [:] }
  /// The whole HTTP body, which is empty if there was none.
  public var body: Data { urlRequest.httpBody ?? Data() }
  /// The URL's query items, decoded. Where a name repeats, this has its first value.
  public var queryItems: [String: String] {
    Dictionary(call.request.url.queryItems.map { ($0.name, $0.value) }) { first, _ in first }
  }

  /// The GraphQL document; nil for a persisted query, and for a request that isn't GraphQL.
  public var query: String? { received.isPersisted ? nil : call.graphQL?.document?.text.text }
  /// The operation to run: the one that the request names, or else the only one in its document.
  public var operationName: String? { received.operationName?.description }
  /// The GraphQL variables, as they were sent.
  public var variables: [String: ContractValue] { values(call.graphQL?.variables) }
  /// The GraphQL request's `extensions`.
  public var extensions: [String: ContractValue] { values(call.graphQL?.extensions) }

  /// The files of a GraphQL upload.
  public var uploads: [Upload] {
    received.uploads.map {
      Upload(name: $0.name, filename: $0.filename, contentType: $0.contentType, data: Data($0.bytes))
    }
  }

  /// The value of a header, by its name in any letter case.
  public func header(_ name: String) -> String? { call.request.headers[name] }

  /// The method, the URL, the operation and its variables.
  public var description: String { call.summary }

  /// A value may end up in a reply, where its place in the request means nothing.
  private func values(_ members: [Value.Member]?) -> [String: ContractValue] {
    ContractValue.dictionary(Value(.object(members ?? [])).placed(at: .none).members ?? [])
  }
}
