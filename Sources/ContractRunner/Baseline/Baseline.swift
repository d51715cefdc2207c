import ContractBase
import ContractCore
import ContractFiles
import ContractLoading

/// Findings that a team has accepted for now. An entry has no line number, so it survives edits around it.
package struct Baseline: Sendable {
  private struct Key: Hashable, Comparable {
    let file: String
    let name: String
    let code: String
    var subject: String
    /// An entry without one, as the first release wrote them, covers any.
    var detail: String?
    /// An entry without one covers any project.
    var project: String?

    var fault: Fault { Fault(code: code, subject: subject, detail: detail) }

    static func < (left: Key, right: Key) -> Bool {
      (left.file, left.name, left.code, left.subject, left.detail ?? "", left.project ?? "")
        < (right.file, right.name, right.code, right.subject, right.detail ?? "", right.project ?? "")
    }
  }

  /// What an entry accepts, wherever that is.
  struct Fault: Hashable {
    let code: String
    let subject: String
    var detail: String?
  }

  /// What became of a run's findings.
  struct Outcome {
    var excused = 0
    /// How many that it lists weren't found.
    var gone = 0
    /// How many were excused by entries that don't say just what they were written for.
    var vague = 0
  }

  private static let version = 1
  let path: String
  private var counts: [Key: Int] = [:]

  /// Files are stored relative to the baseline, so that it holds from any working directory.
  private var folder: String { FilePath.folder(of: path) }

  /// Records the cases' findings. It keeps what `earlier` has for files that still exist, and have no case here.
  init(recording cases: [CaseResult], at path: String, keeping earlier: Baseline? = nil) {
    self.path = path
    if let earlier {
      let files = Set(Set(cases.map(\.file)).map { FilePath.relative($0, from: earlier.folder) })
      let projects = Set(cases.map(\.project) + [nil])
      counts = earlier.counts.filter { key, _ in
        (!files.contains(key.file) || !projects.contains(key.project))
          && Files.exists(FilePath.join(earlier.folder, key.file))
      }
    }
    for result in cases where !result.findings.isEmpty {
      let file = FilePath.relative(result.file, from: folder)
      for finding in (Array(result.findings) + result.hidden).flatMap({ [$0] + $0.effects })
      where Self.mayExcuse(finding, in: result) {
        counts[Self.keys(for: finding, in: result, file: file)[0], default: 0] += 1
      }
    }
  }

  /// An absent file is an empty baseline.
  package init(path: String) throws {
    self.path = path
    guard Files.hasEntry(path) else { return }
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
      var key = Key(
        file: file, name: name, code: code, subject: subject, detail: entry["detail"]?.string,
        project: entry["project"]?.string)
      if let known = FindingCode.named(code) { key.subject = WordedSubjects.subject(subject, of: known) }
      counts[key, default: 0] += count
    }
  }

  /// JSON with one entry a line, which merges well.
  package var text: String {
    let lines = counts.sorted { $0.key < $1.key }.map { key, count in
      "    "
        + Value(object: [
          "project": key.project.map(Value.init), "file": Value(key.file), "case": Value(key.name),
          "code": Value(key.code), "subject": Value(key.subject),
          "detail": key.detail.map(Value.init), "count": Value(count),
        ]).json
    }
    return
      "{\n  \"version\": \(Self.version),\n  \"findings\": [\n\(lines.joined(separator: ",\n"))\(lines.isEmpty ? "" : "\n")  ]\n}\n"
  }

  /// An excuse for a file that wasn't read, or for a lock that lacks something, would cover whatever came to be there.
  /// One for a literal is tied to its text.
  static func mayExcuse(_ finding: Finding, in result: CaseResult) -> Bool {
    guard result.kind == .file else { return finding.code != .staleLock }
    return finding.isAboutUnread ? finding.detail != nil : finding.code != .providerUnused
  }

  /// The entries that cover a finding, starting with the one that is written for it.
  private static func keys(for finding: Finding, in result: CaseResult, file: String) -> [Key] {
    let keys = faults(covering: finding).map {
      Key(
        file: file, name: result.kind == .file ? "" : result.name, code: $0.code, subject: $0.subject, detail: $0.detail
      )
    }
    // What couldn't be read is the same for every project that shares its file.
    guard let project = result.project, result.kind != .file || !finding.isAboutUnread else { return keys }
    return keys.map { key in
      var key = key
      key.project = project
      return key
    } + keys
  }

  private static func faults(covering finding: Finding) -> [Fault] {
    // A worse finding of the same code is a new one, and a milder one isn't.
    let own =
      finding.severity == finding.code.defaultSeverity
      ? "" : finding.isError ? WordedSubjects.errorMark : WordedSubjects.warningMark
    let marks = [own] + (finding.isError ? [] : [""]) + [WordedSubjects.errorMark, WordedSubjects.formerWarningMark]
    return (finding.detail == nil ? [nil] : [finding.detail, nil]).flatMap { detail in
      marks.map { Fault(code: finding.code.rawValue, subject: finding.subject + $0, detail: detail) }
    } + WordedSubjects.formerFaults(for: finding)
  }

  /// The findings that it doesn't list in any case, for a command that has no cases.
  package func unlisted(_ findings: [Finding]) -> [Finding] {
    var remaining = Dictionary(counts.map { ($0.key.fault, $0.value) }, uniquingKeysWith: +)
    return findings.distinct.filter { finding in
      guard let fault = Self.faults(covering: finding).first(where: { remaining[$0] ?? 0 > 0 }) else { return true }
      remaining[fault, default: 0] -= 1
      return false
    }
  }

  /// Whether it lists a finding for a case of that name, in that file if one is given. A server meets one finding again
  /// and again, so no count applies.
  package func lists(_ finding: Finding, inCase name: String, file: String?) -> Bool {
    let faults = Set(Self.faults(covering: finding))
    let file = file.map { FilePath.relative($0, from: folder) }
    return counts.keys.contains { key in
      faults.contains(key.fault) && key.file == file ?? key.file
        && (key.name == name || key.name.hasPrefix(name + " #"))
    }
  }

  /// Removes the accepted findings. What they stood for or hid then shows, unless it is accepted too.
  func excuse(_ cases: inout [CaseResult]) -> Outcome {
    var remaining = counts
    var outcome = Outcome()
    for index in cases.indices where !cases[index].findings.isEmpty {
      let result = cases[index]
      let file = FilePath.relative(result.file, from: folder)
      func take(_ finding: Finding) -> Key? {
        guard Self.mayExcuse(finding, in: result),
          let key = Self.keys(for: finding, in: result, file: file).first(where: { remaining[$0] ?? 0 > 0 })
        else { return nil }
        remaining[key, default: 0] -= 1
        return key
      }
      func unexcused(_ finding: Finding) -> [Finding] {
        guard let key = take(finding) else { return [finding] }
        outcome.excused += 1
        guard key.detail == nil, finding.detail != nil else { return finding.effects.filter { take($0) == nil } }
        if finding.topic == .drift { outcome.vague += 1 }
        return []
      }
      cases[index].findings = result.findings.replacing(unexcused)
      let uncovered: JudgedFindings = cases[index].findings.hasErrors ? .init() : result.hidden.replacing(unexcused)
      cases[index].findings += uncovered
    }
    outcome.gone = remaining.values.reduce(0, +)
    return outcome
  }
}

extension Finding {
  /// Whether it says that something couldn't be read or seen, which no schema has a part in.
  var isAboutUnread: Bool { topic == .file || topic == .project }
}

extension Baseline {
  /// The one that the projects' configuration names, if any.
  package init?(of configuration: Configuration) throws {
    guard let path = configuration.baseline else { return nil }
    try self.init(path: path)
  }
}
