import GraphQLContracts
import GraphQLSyntax

/// Findings that a team has accepted for now. An entry has no line number, so it survives edits around it.
package struct Baseline: Sendable {
  private struct Key: Hashable, Comparable {
    let file: String
    let name: String
    let code: String
    /// The path in the body, else the part of the schema, else the message.
    let subject: String

    static func < (left: Key, right: Key) -> Bool {
      (left.file, left.name, left.code, left.subject) < (right.file, right.name, right.code, right.subject)
    }
  }

  private static let version = 1
  /// Files are stored relative to the baseline, so that it holds from any working directory.
  private let folder: String
  private var counts: [Key: Int] = [:]

  package init(recording cases: [CaseResult], at path: String) {
    folder = FilePath.folder(of: path)
    for result in cases { for key in keys(of: result) { counts[key, default: 0] += 1 } }
  }

  package init(path: String) throws {
    folder = FilePath.folder(of: path)
    let document = try TextFile.parsing(TextFile.read(path), JSONParser.parse)
    func fault(_ code: FindingCode, _ message: String, _ value: Value) -> Finding {
      Finding(code, message, at: document.source[value.span])
    }
    guard let format = document.root["version"], let entries = document.root["findings"]?.items,
      format.integer == Self.version
    else {
      guard let format = document.root["version"], format.integer != Self.version else {
        throw fault(.invalidConfiguration, "this isn't a baseline; make one with --write-baseline", document.root)
      }
      throw fault(
        .unsupportedVersion,
        "this baseline has format \(format.json.shortened()), but this version of contracts reads format \(Self.version); upgrade it",
        format)
    }
    for entry in entries {
      guard let file = entry["file"]?.string, let name = entry["case"]?.string, let code = entry["code"]?.string,
        let subject = entry["subject"]?.string, let count = entry["count"]?.integer, (1...1 << 30).contains(count)
      else { throw fault(.invalidConfiguration, "a baseline's entry needs file, case, code, subject and count", entry) }
      counts[Key(file: file, name: name, code: code, subject: subject), default: 0] += count
    }
  }

  /// JSON with one entry a line, which merges well.
  package var text: String {
    let lines = counts.sorted { $0.key < $1.key }.map { key, count in
      "    "
        + Value(object: [
          "file": Value(key.file), "case": Value(key.name), "code": Value(key.code), "subject": Value(key.subject),
          "count": Value(count),
        ]).json
    }
    return
      "{\n  \"version\": \(Self.version),\n  \"findings\": [\n\(lines.joined(separator: ",\n"))\(lines.isEmpty ? "" : "\n")  ]\n}\n"
  }

  /// Removes the accepted findings. Returns how many there were, and how many that it lists weren't found.
  func excuse(_ cases: inout [CaseResult]) -> (excused: Int, gone: Int) {
    var (remaining, excused) = (counts, 0)
    for index in cases.indices {
      cases[index].findings = zip(cases[index].findings, keys(of: cases[index])).filter { _, key in
        guard let count = remaining[key], count > 0 else { return true }
        (remaining[key], excused) = (count - 1, excused + 1)
        return false
      }.map(\.0)
    }
    return (excused, remaining.values.reduce(0, +))
  }

  private func keys(of result: CaseResult) -> [Key] {
    guard !result.findings.isEmpty else { return [] }
    let file = FilePath.relative(result.file, from: folder)
    return result.findings.map { finding in
      // A worse finding of the same code is a new one.
      let subject = finding.path?.dotted ?? finding.subject?.description ?? finding.message
      let mark = finding.isError && finding.code.defaultSeverity == .warning ? " (error)" : ""
      return Key(
        file: file, name: result.kind == .file ? "" : result.name, code: finding.code.rawValue, subject: subject + mark)
    }
  }
}
