import ContractBase
import Foundation

/// What a release is called: any text, and never a path. Names sort as versions, each series by itself.
package struct ReleaseName: Hashable, Comparable, Sendable, CustomStringConvertible {
  /// In the order in which they sort, so that `1.0-beta` comes before `1.0`, and that before `1.0+7` and `1.0.1`.
  private enum Part: Hashable, Comparable {
    case prerelease(String)
    case end
    case build(String)
    case point
    /// By its length first, since it may be too large for an integer.
    case number(length: Int, digits: String)
  }

  /// With `.lock` and the longest escapes, a file's name may have 255 bytes.
  private static let fileNameLimit = 250
  private static let plain = CharacterSet(
    charactersIn: "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+-_.@=,")

  package let description: String
  /// What stands before its version, such as `android-`, but for a last `v`. Only releases of one series make a run.
  package let series: String
  private let version: [Part]

  package init(_ text: String) {
    description = text
    let bytes = Array(text.utf8)
    // A digit may be part of a client's name, as in `b2b/1.0` or `ios17-1.0`.
    let afterFolder = bytes.lastIndex(of: UInt8(ascii: "/")).map { $0 + 1 } ?? 0
    let starts = bytes.indices.dropFirst(afterFolder).filter {
      bytes[$0].isDigit && ($0 == 0 || !bytes[$0 - 1].isDigit)
    }
    let start = starts.first { bytes[$0...].first { !$0.isDigit } == UInt8(ascii: ".") } ?? starts.first ?? bytes.count
    series =
      bytes[..<start].dropLast(start > 0 && start < bytes.count && bytes[start - 1].lowercased == "v" ? 1 : 0).text
    var rest = bytes[start...]
    var parts: [Part] = []
    while let first = rest.first {
      let run = rest.prefix { $0.isDigit == first.isDigit }
      rest = rest.dropFirst(run.count)
      let digits = run.drop { $0 == "0" }
      if first.isDigit {
        parts.append(.number(length: digits.count, digits: digits.text))
      } else if run.count == 1, first == "." {
        parts.append(.point)
      } else {
        parts.append(first == "+" || run.count == 1 && !first.isLetter ? .build(run.text) : .prerelease(run.text))
      }
    }
    version = parts + [.end]
  }

  /// By the path of its lock, from the folder of releases.
  package init(file: String) {
    let stem = file.hasSuffix(".lock") ? String(file.dropLast(5)) : file
    self.init(stem.removingPercentEncoding ?? stem)
  }

  /// The name of its lock. It throws for a name that no file can have.
  package func fileName() throws -> String {
    let escaped = description.addingPercentEncoding(withAllowedCharacters: Self.plain) ?? ""
    // A scan passes over hidden files.
    let stem = escaped.hasPrefix(".") ? "%2E" + escaped.dropFirst() : escaped
    guard !description.trimmed.isEmpty, description.printable == description, stem.utf8.count <= Self.fileNameLimit
    else {
      let message =
        "a release can't be named \(Value(description.shortened()).json): a name is one line, of up to \(Self.fileNameLimit) letters"
      throw Finding(.invalidConfiguration, message, at: nil)
    }
    return stem + ".lock"
  }

  package static func < (left: ReleaseName, right: ReleaseName) -> Bool {
    guard left.series == right.series else { return left.series < right.series }
    return left.version == right.version
      ? left.description < right.description : left.version.lexicographicallyPrecedes(right.version)
  }
}

extension [ReleaseName] {
  /// "3.1.0 to 3.1.3 and 3.2.0", for these positions among sorted names.
  package func runs(at positions: some Sequence<Int>) -> String {
    var runs: [ClosedRange<Int>] = []
    for position in positions.sorted() {
      if let last = runs.last, last.upperBound == position - 1, self[last.upperBound].series == self[position].series {
        runs[runs.count - 1] = last.lowerBound...position
      } else {
        runs.append(position...position)
      }
    }
    return listed(
      runs.map { "\(self[$0.lowerBound])" + ($0.count > 1 ? " to \(self[$0.upperBound])" : "") }, "and", limit: 12)
  }

  /// The newest of each series, among these positions.
  package func newest(at positions: some Sequence<Int>) -> [ReleaseName] {
    Dictionary(positions.map { (self[$0].series, $0) }, uniquingKeysWith: Swift.max).values.sorted().map { self[$0] }
  }
}
