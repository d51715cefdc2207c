import ContractBase
import Foundation

/// Paths as plain strings. `URL` costs microseconds a call, which shows with 100,000 files.
package enum FilePath {
  package static func folder(of path: String) -> String {
    guard let slash = path.utf8.lastIndex(of: UInt8(ascii: "/")) else { return "" }
    return slash == path.startIndex ? "/" : path.utf8[..<slash].text
  }

  package static func name(of path: String) -> String {
    path.utf8.lastIndex(of: UInt8(ascii: "/")).map { path.utf8[$0...].dropFirst().text } ?? path
  }

  /// The extension in lower case, without its dot.
  package static func suffix(of path: String) -> String {
    guard let dot = path.utf8.lastIndex(where: { $0 == "." || $0 == "/" }), path.utf8[dot] == "." else { return "" }
    return path.utf8[dot...].dropFirst().text.lowercased()
  }

  package static func removingSuffix(_ path: String) -> String {
    let length = suffix(of: path).utf8.count
    return length == 0 ? path : path.utf8.dropLast(length + 1).text
  }

  /// `path` as seen from `folder`, with no `.` and no `..` that can be dropped without changing what it names.
  package static func join(_ folder: String, _ path: String) -> String {
    let whole = folder.isEmpty || path.utf8.first == UInt8(ascii: "/") ? path : folder + "/" + path
    let bytes = Array(whole.utf8)
    var previous: UInt8 = 0
    var isClean = bytes.first != UInt8(ascii: ".")
    for byte in bytes {
      if previous == "/", byte == "/" || byte == "." { isClean = false }
      previous = byte
    }
    if isClean, previous != "/" { return whole }
    let root = bytes.first == UInt8(ascii: "/") ? "/" : ""
    var parts: [String] = []
    for part in bytes.split(separator: UInt8(ascii: "/")).map(\.text) where part != "." {
      if part == "..", let last = parts.last, last != "..", !Files.isLink(root + parts.joined(separator: "/")) {
        parts.removeLast()
      } else {
        parts.append(part)
      }
    }
    return root.isEmpty && parts.isEmpty ? "." : root + parts.joined(separator: "/")
  }

  /// The path from the working directory, if it lies beneath it.
  package static func shortened(_ path: String) -> String {
    let path = join("", path)
    guard path.utf8.first == UInt8(ascii: "/") else { return path }
    let here = FileManager.default.currentDirectoryPath
    return path == here ? "." : path.hasPrefix(here + "/") ? path.utf8.dropFirst(here.utf8.count + 1).text : path
  }

  /// Whether `path` is `folder` or lies beneath it. Both must be real paths.
  package static func folder(_ folder: String, holds path: String) -> Bool {
    folder == "/" || (path + "/").utf8.starts(with: (folder + "/").utf8)
  }

  /// How many names two paths share, from their starts.
  package static func nearness(of path: String, to other: String) -> Int {
    let slash = UInt8(ascii: "/")
    return zip(path.utf8.split(separator: slash), other.utf8.split(separator: slash)).prefix { $0.text == $1.text }
      .count
  }

  /// The way from `folder` to `path`.
  package static func relative(_ path: String, from folder: String) -> String {
    let prefix = folder.isEmpty ? "" : folder + "/"
    if !path.hasPrefix("/") || !folder.isEmpty, path.hasPrefix(prefix),
      case let rest = path.utf8.dropFirst(prefix.utf8.count),
      rest.split(separator: UInt8(ascii: "/"), omittingEmptySubsequences: false).allSatisfy({
        $0.first.map { $0 != "." } == true
      })
    {
      return rest.text
    }
    let here = FileManager.default.currentDirectoryPath
    func names(_ path: String) -> [String] { join(here, path).utf8.split(separator: UInt8(ascii: "/")).map(\.text) }
    let (target, base) = (names(path), names(folder))
    let shared = zip(target, base).prefix { $0 == $1 }.count
    let parts = Array(repeating: "..", count: base.count - shared) + target[shared...]
    return parts.isEmpty ? "." : parts.joined(separator: "/")
  }
}
