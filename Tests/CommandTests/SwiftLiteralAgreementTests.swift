import CommandSupport
import ContractBase
import SwiftSource
import TestSupport
import Testing

/// The compiler is the oracle: what a program prints for a literal is what must be read from its source.
struct SwiftLiteralAgreementTests {
  @Test(arguments: [1, 2])
  func randomLiteralsHaveTheValuesThatTheCompiledProgramPrints(seed: Int) throws {
    var writer = LiteralWriter(seed: seed)
    let count = 400
    let declarations = (0..<count).map { writer.declaration(number: $0) }.joined()
    let names = (0..<count).map { "v\($0)" }.joined(separator: ", ")
    let text = declarations + "for value in [\(names)] as [String] { print(Array(value.utf8)) }\n"
    let project = try Sandbox(["main.swift": text])
    let run = try project.run(["sh", "-c", "swiftc -suppress-warnings main.swift -o program 2>&1 && ./program"])
    let printed = run.output.split(separator: "\n")
    try #require(run.status == 0 && printed.count == count, "\(run.output.prefix(2000))")

    try project.write("let brace = \"{\"\n" + text, to: "read.swift")
    let file = SwiftFile(path: project.url("read.swift").path)
    let constants = SwiftConstants(SwiftSources([file]))
    let literals = SwiftLiterals(in: file, constants: constants).literals.filter {
      $0.label?.description.hasPrefix("v") == true
    }
    try #require(literals.count == count)
    for (literal, expected) in zip(literals, printed) {
      #expect(
        try literal.expanded(with: constants).text.bytes.description == expected,
        "\(literal.location.bytes.text.debugDescription) \(expected)")
    }
  }
}

/// Writes string constants of every form, between code and comments that could be mistaken for them.
private struct LiteralWriter {
  private var random: Seeded
  private var number = 0

  private static let texts = ["a", "query {", " ", "  ", "é", "🙂", "//", "/*", "*/", "'", "`", "(", ")", "$", "%", "/"]
  private static let escapes = ["n", "r", "t", "0", "\\", "\"", "'", "u{41}", "u{1F600}", "u{e9}"]
  private static let noise = [
    "", "// \"open\n", "/* \" /* nested \" */ \"\"\" */\n", "_ = 4 / 2 / 1\n", "_ = #/\"[a-z]/#\n",
    "_ = [\"k\": [1]]\n",
    "do { let `in` = 1; _ = `in` }\n", "_ = \"\\(\"in\\(1)ner\" + \")\")\"\n",
  ]

  init(seed: Int) { random = Seeded(seed) }

  private mutating func below(_ limit: Int) -> Int { Int.random(in: 0..<limit, using: &random) }
  private mutating func any(of choices: [String]) -> String { choices[below(choices.count)] }

  mutating func declaration(number: Int) -> String {
    self.number = number
    var operands = [literal()]
    while operands.count < 3, below(4) == 0 { operands.append(number > 0 && below(3) == 0 ? earlier() : literal()) }
    return any(of: Self.noise) + "let v\(number): String = "
      + operands.joined(separator: any(of: [" + ", "\n  + ", " +\n", " /* + */ + "])) + "\n"
  }

  /// One of the first few, so that the values stay small.
  private mutating func earlier() -> String { "v\(below(min(number, 5)))" }

  private mutating func literal() -> String {
    let hashes = String(repeating: "#", count: [0, 0, 1, 2][below(4)])
    guard below(2) == 0 else { return hashes + "\"" + line(hashes: hashes, isMultiline: false) + "\"" + hashes }
    let margin = any(of: ["", "  ", "\t", "      "])
    let lineBreak = any(of: ["\n", "\n", "\r\n"])
    let count = below(5)
    let lines = (0..<count).map { index -> String in
      guard below(6) > 0 else { return "" }
      let joint = index < count - 1 && below(4) == 0 ? "\\" + hashes + any(of: ["", " "]) : ""
      return margin + line(hashes: hashes, isMultiline: true) + joint
    }
    return hashes + "\"\"\"" + lineBreak + lines.map { $0 + lineBreak }.joined() + margin + "\"\"\"" + hashes
  }

  private mutating func line(hashes: String, isMultiline: Bool) -> String {
    (0..<below(6)).map { _ -> String in
      switch below(7) {
      case 0: "\\" + hashes + any(of: Self.escapes)
      case 1 where number > 0: "\\" + hashes + "(" + any(of: ["", " "]) + earlier() + ")"
      // What would be an escape, or the end, with fewer hashes.
      case 2 where !hashes.isEmpty:
        any(of: ["\\n", "\\(x)", "x\"x", "\\" + hashes.dropFirst() + "t", "x\"" + hashes.dropFirst() + "x"])
      case 3 where isMultiline: any(of: ["\"x", "\"\"x", "\t", "#"])
      default: any(of: Self.texts)
      }
    }.joined()
  }
}
