import ContractBase
import ContractCore

package struct NetworkOptions: Sendable {
  package var headers: [Header] = []
  /// For each request, from its start to its last byte.
  package var timeout = 15.0

  package init() {}

  @Sendable func downloadSchema(from url: String) throws -> Source { try SchemaDownload(url, network: self).fetch() }
}
