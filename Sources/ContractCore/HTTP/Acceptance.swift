import ContractBase

/// What a request's `Accept` says.
package struct Acceptance: Sendable {
  private struct Range {
    let type: String
    let text: String
    let quality: Double
  }

  private let ranges: [Range]
  /// Those that it names, the most wanted first.
  package let multipartProtocols: [MultipartProtocol]
  /// Whether it names multipart replies with no protocol's parameter.
  package let takesAnyMultipart: Bool
  /// Whether it likes GraphQL's own media type at least as well as JSON, which then gives statuses their meaning.
  package let prefersGraphQLResponse: Bool

  /// Nearly every request of a client has the same one.
  private static let newest = Locked<(header: String, parsed: Acceptance)?>(nil)

  package init(of request: WireRequest) {
    let header = request.headers["Accept"] ?? ""
    if let known = Self.newest.withLock({ $0 }), known.header == header {
      self = known.parsed
      return
    }
    let ranges = (header.isEmpty ? "*/*" : header).utf8.split(separator: UInt8(ascii: ",")).map(\.text).map {
      Range(
        type: MediaType.essence(of: $0), text: $0, quality: MediaType.parameter("q", of: $0).flatMap(Double.init) ?? 1)
    }.filter { $0.quality > 0 }
    func quality(of type: String) -> Double { ranges.first { $0.type == type }?.quality ?? 0 }
    self.ranges = ranges
    let multipart = ranges.filter { $0.type == MediaType.multipart }.sorted { $0.quality > $1.quality }
    multipartProtocols = multipart.flatMap { range in MultipartProtocol.allCases.filter { $0.isNamed(in: range.text) } }
    takesAnyMultipart = multipart.contains { !Array($0.text.lowercased().utf8).contains("spec=") }
    prefersGraphQLResponse =
      quality(of: MediaType.graphQLResponse) >= max(quality(of: MediaType.json), .leastNonzeroMagnitude)
    Self.newest.withLock { $0 = (header, self) }
  }

  package var takesAnything: Bool { ranges.contains { $0.type == "*/*" } }
  package var takesJSON: Bool {
    takesAnything || ranges.contains { $0.type.hasSuffix("json") || $0.type == "application/*" }
  }
  package var namesEventStream: Bool { ranges.contains { $0.type == MediaType.eventStream } }
}
