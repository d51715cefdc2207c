import ContractBase

/// The ways in which `multipart/mixed` carries several results. Each is named by a parameter of that media type.
package enum MultipartProtocol: String, CaseIterable, Sendable {
  /// One result in parts, whose patches have labels and paths.
  case deferSpec
  /// One result in parts, whose patches have ids.
  case incrementalSpec
  case subscriptionSpec

  private var version: String {
    switch self {
    case .deferSpec: "20220824"
    case .incrementalSpec: "v0.2"
    case .subscriptionSpec: "1.0"
    }
  }

  package var parameter: String { "\(rawValue)=\(version)" }

  package func isNamed(in mediaType: String) -> Bool {
    MediaType.parameter(rawValue.lowercased(), of: mediaType) == version
  }

  /// The one that a part of a result is written for. Nil for a whole result, or a part that fits both.
  package init?(ofPart part: Value) {
    if part[.pending] != nil || part[.completed] != nil || part[.incremental]?.items?.first?["id"] != nil {
      self = .incrementalSpec
    } else if part[.incremental]?.items?.isEmpty == false || (part[.data] != nil && part[.hasNext]?.boolean == true) {
      self = .deferSpec
    } else {
      return nil
    }
  }
}
