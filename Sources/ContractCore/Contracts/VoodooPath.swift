/// A path as Voodoo's router reads it.
package struct VoodooPath: Sendable {
  private enum Segment: Equatable {
    case literal(String)
    /// `:name`, `*`, `*.png`, `file.*`, `${name}.png` or `file.${name}`.
    case pattern(prefix: String, name: String?, suffix: String)
    /// `**`: one segment or more.
    case rest

    init(_ text: String) {
      if text == "**" {
        self = .rest
      } else if text.hasPrefix(":") {
        self = .pattern(prefix: "", name: String(text.dropFirst()), suffix: "")
      } else if text.hasPrefix("${"), let end = text.firstIndex(of: "}") {
        self = .pattern(prefix: "", name: String(text[..<end].dropFirst(2)), suffix: String(text[end...].dropFirst()))
      } else if text.hasSuffix("}"), let start = text.lastIndex(of: "$"), text[start...].hasPrefix("${") {
        self = .pattern(
          prefix: String(text[..<start]), name: String(text[start...].dropFirst(2).dropLast()), suffix: "")
      } else if text.hasPrefix("*") {
        self = .pattern(prefix: "", name: nil, suffix: String(text.dropFirst()))
      } else {
        self = text.hasSuffix("*") ? .pattern(prefix: String(text.dropLast()), name: nil, suffix: "") : .literal(text)
      }
    }

    func matches(_ text: String) -> Bool {
      switch self {
      case .literal(let own): own == text
      case .pattern(let prefix, _, let suffix): text.hasPrefix(prefix) && text.hasSuffix(suffix)
      case .rest: true
      }
    }
  }

  let text: String
  private let segments: [Segment]

  package init(_ written: [String]) {
    text = "/" + written.joined(separator: "/")
    segments = written.map(Segment.init)
  }

  /// Whether the segment is a pattern to Voodoo, and only to Voodoo.
  package static func isOwnPattern(_ segment: String) -> Bool {
    !HTTPSelector.isWildcard(segment) && Segment(segment) != .literal(segment)
  }

  func parameters(in request: [String]) -> [String: String]? {
    guard segments.last == .rest ? request.count >= segments.count : request.count == segments.count else { return nil }
    var parameters: [String: String] = [:]
    for (segment, text) in zip(segments, request) {
      guard segment.matches(text) else { return nil }
      if case .pattern(let prefix, let name?, let suffix) = segment {
        parameters[name] = String(text.dropFirst(prefix.count).dropLast(suffix.count))
      }
    }
    return parameters
  }

  /// A path that it matches. `value` is escaped already.
  func sample(_ value: String) -> String {
    let parts = segments.map { segment in
      switch segment {
      case .literal(let text): RequestURL.escaped(text)
      case .pattern(let prefix, _, let suffix):
        RequestURL.escaped(prefix) + value + RequestURL.escaped(suffix)
      case .rest: value
      }
    }
    return "/" + parts.joined(separator: "/")
  }

  /// Those that a request comes to, whatever their methods. At each segment it takes the literal, or else the first
  /// pattern that matches, and never goes back.
  static func reached(by request: [String], among paths: [(position: Int, path: VoodooPath)]) -> Set<Int> {
    var paths = paths
    for (depth, text) in request.enumerated() {
      let offered = paths.compactMap { $0.path.segments.count > depth ? $0.path.segments[depth] : nil }
      guard let chosen = offered.first(where: { $0 == .literal(text) }) ?? offered.first(where: { $0.matches(text) })
      else { return [] }
      paths.removeAll { $0.path.segments.count <= depth || $0.path.segments[depth] != chosen }
      if chosen == .rest { break }
    }
    return Set(paths.map(\.position))
  }
}
