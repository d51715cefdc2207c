import ContractBase

/// What `contracts explain` says of a code.
package struct Explanation {
  private static var width: Int { 100 }

  private let code: FindingCode

  package init(of code: FindingCode) { self.code = code }

  package var text: String {
    let level = code.defaultSeverity == .error ? "an error" : "a warning, which fails a run only with --strict"
    let pages = Self.links(in: code.explanation + code.mend)
    let parts: [[String]] = [
      ["\(code) is \(level)."], Self.paragraph(code.explanation, indent: ""), ["Example"], example,
      ["To mend it"], Self.paragraph(mending), ["To waive it"], Self.paragraph(waiving),
      pages.isEmpty ? [] : ["The manual has more in \(listed(pages, "and"))."],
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
    switch code.remedy {
    case .fix, .fixIfError: code.mend + " `contracts fix` can often do that, and `contracts fix --guess` more often."
    case .waiver, nil: code.mend
    }
  }

  private var waiving: String {
    let rule = "`rules: { \(code): \(code.defaultSeverity == .error ? "warning" : "off") }` in .contracts.yml"
    switch code.topic {
    case .file:
      return "No rule waives this, since what was never read would then pass. A `!` pattern leaves a file out."
    case .schema:
      return "`contracts verify` uses a schema in spite of this wherever it can, and only counts it in a note."
    default: break
    }
    if code.remedy == .waiver {
      return
        "The message ends with the comment, pattern or key that waives that one finding. For all of them, set \(rule)."
    }
    let isBaselined = !FindingCode.traffic.contains(code) && code != .staleLock && code != .providerUnused
    return "Set \(rule)."
      + (isBaselined ? " To accept only today's findings, run `contracts verify --write-baseline FILE`." : "")
  }

  /// Markdown without its links, wrapped.
  private static func paragraph(_ markdown: String, indent: String = "  ") -> [String] {
    var lines: [String] = []
    for word in markdown.replacing(link, with: \.output.1).split(separator: " ") {
      if let last = lines.last, last.count + word.count < width {
        lines[lines.count - 1] += " " + word
      } else {
        lines.append(indent + word)
      }
    }
    return lines
  }

  private static func links(in markdown: String) -> [String] {
    Set(markdown.matches(of: link).map { "docs/\($0.output.2)" }).sorted()
  }

  private static var link: Regex<(Substring, Substring, Substring)> { /\[([^\]]+)\]\(([\w.#-]+)\)/ }
}
