import ContractBase

/// What `contracts explain` says of a code.
package struct Explanation {
  private static var width: Int { 100 }

  private static let unwaivable: [FindingCode] = [
    .commandFailed, .cannotListen, .unwritableFile, .unusableSchema, .nothingToCheck, .invalidConfiguration,
    .unsupportedVersion,
  ]

  private let code: FindingCode

  package init(of code: FindingCode) { self.code = code }

  package var text: String {
    let level = code.defaultSeverity == .error ? "an error" : "a warning, which fails a run only with --strict"
    let pages = Self.links(in: code.explanation + code.mend)
    let parts: [[String]] = [
      ["\(code) is usually \(level)."], Self.paragraph(code.explanation, indent: ""), ["To mend it"],
      Self.paragraph(mending), ["To waive it"], Self.paragraph(waiving), ["Example"], example,
      pages.isEmpty ? [] : ["The repository has more in \(listed(pages, "and"))."],
    ]
    return parts.filter { !$0.isEmpty }.map { $0.joined(separator: "\n") }.joined(separator: "\n\n") + "\n"
  }

  private var example: [String] {
    if case .inWords(let words) = code.example { return Self.paragraph(words) }
    let steps = (ExampleProject(code.example)?.steps ?? []).map { step -> [String] in
      switch step {
      case .write(let bytes, let path) where bytes.firstInvalidUTF8 != nil:
        ["  Write the bytes \(bytes.map { String($0, radix: 16, uppercase: true) }.joined(separator: " ")) to \(path)."]
      case .write(let bytes, let path): ["  Write \(path):"] + bytes.text.split(separator: "\n").map { "    " + $0 }
      case .replace(let old, let new, let path): ["  In \(path), change `\(old)` to `\(new)`."]
      case .run(let arguments): ["  Run `contracts \(arguments)`."]
      }
    }
    return Array(steps.joined(separator: [""]))
  }

  private var mending: String {
    guard code.remedy == .fix || code.remedy == .fixIfError else { return code.mend }
    return code.mend + " `contracts fix` can often do that, and `contracts fix --guess` more often."
  }

  /// The narrowest way comes first, since a rule also lets every later fault pass.
  private var waiving: String {
    if Self.unwaivable.contains(code) { return "Nothing waives this." }
    if code == .staleLock { return "Don't waive this: while the lock is stale, a breaking change can go unnoticed." }
    if code.topic == .schema {
      return "Most such faults don't fail `contracts verify`, which only counts them in a note."
    }
    if code.topic == .file {
      return "No rule waives this. A baseline can, where it is about one contract or one Swift string. To leave out a "
        + "whole file, add a `!` pattern to each key of .contracts.yml that leads to the file, such as `contracts`."
    }
    let isOfTraffic = FindingCode.traffic.contains(code)
    var ways: [String] = []
    if code.remedy == .waiver { ways.append("The message ends with what waives that one finding.") }
    if code.topic == .body, code.remedy != .waiver, !isOfTraffic {
      ways.append(
        "If the stub is wrong on purpose, give its contract `unchecked: REASON`, or put `// contracts: unchecked REASON` "
          + "above it in Swift.")
    }
    if code.topic != .project, code != .providerUnused, !isOfTraffic {
      ways.append(
        "To accept only today's findings, put `baseline: contracts/baseline.json` in .contracts.yml, and run "
          + "`contracts verify --write-baseline contracts/baseline.json`.")
    }
    if code.defaultSeverity == .error {
      ways.append(
        "With `rules: { \(code): warning }` in .contracts.yml, this fault and every later one of its kind pass, though "
          + "they may break the app.")
    } else {
      ways.append("`rules: { \(code): off }` in .contracts.yml hides every such finding, even one that is an error.")
    }
    return ways.joined(separator: " ")
  }

  /// Markdown without its links, wrapped. Code stays on one line, so that it can be copied.
  private static func paragraph(_ markdown: String, indent: String = "  ") -> [String] {
    var lines: [String] = []
    for word in markdown.replacing(link, with: \.output.1).matches(of: /(?:`[^`]*`|\S)+/).map(\.output) {
      if let last = lines.last, last.count + word.count < width {
        lines[lines.count - 1] += " " + word
      } else {
        lines.append(indent + word)
      }
    }
    return lines
  }

  private static func links(in markdown: String) -> [String] {
    Set(markdown.matches(of: link).map { "docs/reference/\($0.output.2)".replacing("reference/../", with: "") })
      .sorted()
  }

  private static var link: Regex<(Substring, Substring, Substring)> { /\[([^\]]+)\]\(([\w.\/#-]+)\)/ }
}
