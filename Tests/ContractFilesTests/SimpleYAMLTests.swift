import ContractFiles
import GraphQLSyntax
import TestSupport
import Testing

/// libyaml is the oracle: whatever `SimpleYAML` reads, it must read alike, to the last span.
struct SimpleYAMLTests {
  private static func outline(_ value: Value) -> String {
    let content =
      value.members?.map { "\(Value($0.key.description).json)@\($0.keySpan.range): \(outline($0.value))" }.description
      ?? value.items.map { "list \($0.map(outline))" } ?? value.json
    return "\(content)@\(value.span.range)"
  }

  private static func byLibYAML(_ text: String) -> [String]? {
    try? YAMLParser.parseWithLibYAML(Source(path: "a.yaml", text: text)).map(outline)
  }

  private static func simply(_ text: String) -> [String]? { SimpleYAML.read(Array(text.utf8)).map { [outline($0)] } }

  @Test(arguments: [
    "a: 1", "---\n# c\n- a: b # c\n  c:\n  - 1\n  -\n  - - x\n\n  d:\n- ~\n", "a:\n  b\nc: http://x/#y:z\n",
    "q: |\n  { a\n\n     b }\n\n # c\nr: |-\n x\n", #"{ "a":1, b: [x y, 'it''s', -1,], "é": "\"\u00e9\U0001F680\n" }"#,
    "a: {\n  \"b\": [\n1 # c\n]\n}\n'c d': {}\n",
  ])
  func theCommonFormsAreRead(text: String) throws {
    let read = try #require(Self.simply(text))
    #expect(read == Self.byLibYAML(text))
  }

  @Test(arguments: [
    "", "a", "a: b\n  c", "a: &x 1", "a: >\n  b\n", "a: 1\r\n", "a:\tb", "<<: {}", "a: 1\n---\nb: 2", "a: b: c",
    "a: .inf",
    "a: [1", "a: \"b\nc\"", #"a: "\ud83d\ude00""#, "a: b\u{2028}c", "a:\n  b: 1\n c: 2", "[a: b]", "a: - b",
    String(repeating: "[", count: 100_000), String(repeating: "- ", count: 100_000),
    String(repeating: "k", count: 1100) + ": 1",
  ])
  func allElseIsLeftToLibYAML(text: String) { #expect(Self.simply(text) == nil) }

  @Test(arguments: 0..<8)
  func randomTextIsReadAsLibYAMLReadsIt(seed: Int) {
    var writer = RandomYAML(random: Seeded(seed))
    var read = 0
    for _ in 0..<500 {
      let text = writer.text()
      guard let simple = Self.simply(text) else { continue }
      read += 1
      #expect(simple == Self.byLibYAML(text), "\(Value(text).json)")
    }
    #expect(read > 100)
  }
}

/// Writes YAML that is mostly sound, and then damages some of it.
private struct RandomYAML {
  var random: Seeded

  private static let scalars = [
    "a", "b c", "1", "-2.5", "0x1F", "true", "~", "é", "a#b", "a:b", "-x", "'a'", "'a''b'", "''", #""a: b""#,
    #""\\\"\u0041""#,
  ]
  private static let damage =
    "-:#,[]{}'\"\\|>&*!?%.<\n\t\r\u{85}\u{FEFF}".unicodeScalars.map(String.init) + [
      " ", " ", "  ", ": ", "- ", "---", "\n ", "",
    ]

  mutating func text() -> String {
    var text = Array(
      (random.pick(["", "", "---\n", "# c\n"]) + block(indent: random.pick([0, 0, 1]), depth: 2)).unicodeScalars)
    while random.chance(40) {
      let position = random.pick(Array(0...text.count))
      text[position..<min(position + random.pick([0, 1]), text.count)] = ArraySlice(
        random.pick(Self.damage).unicodeScalars)
    }
    return String(String.UnicodeScalarView(text))
  }

  private func spaces(_ count: Int) -> String { String(repeating: " ", count: count) }

  private mutating func lineEnd() -> String { random.pick(["\n", "\n", "\n", " \n", " # c\n", "\n\n", "\n  # c\n"]) }

  private mutating func block(indent: Int, depth: Int) -> String {
    let isList = random.chance(40)
    return (0...random.pick([0, 1, 2])).map { _ in
      spaces(indent) + (isList ? "-" : random.pick(Self.scalars) + ":")
        + value(inside: indent, isItem: isList, depth: depth)
    }.joined()
  }

  private mutating func value(inside indent: Int, isItem: Bool, depth: Int) -> String {
    if depth > 0, random.chance(50) {
      let inner = block(indent: indent + random.pick([0, 2, 2, 3]), depth: depth - 1)
      return isItem && random.chance(50) ? inner.dropFirst(indent + 1) + "" : lineEnd() + inner
    }
    if random.chance(15) {
      let lines = (0..<random.pick([0, 1, 3])).map { _ in
        spaces(indent + random.pick([0, 2, 2, 4])) + random.pick(["", "", "# x", "y: "])
      }
      return ([random.pick([" |", " |-"]), spaces(indent + 2) + "x"] + lines + [""]).joined(separator: "\n")
    }
    return random.chance(10)
      ? lineEnd() : random.pick([" ", " ", "  ", "\n" + spaces(indent + 1)]) + flow(depth: 2) + lineEnd()
  }

  private mutating func flow(depth: Int) -> String {
    guard depth > 0, random.chance(25) else { return random.pick(Self.scalars) }
    let isList = random.chance(50)
    let entries = (0..<random.pick([0, 1, 2])).map { _ in
      random.pick(["", " ", "\n"]) + (isList ? "" : random.pick(Self.scalars) + ": ") + flow(depth: depth - 1)
    }
    return (isList ? "[" : "{") + entries.joined(separator: ",") + random.pick(["", " ", "\n"]) + (isList ? "]" : "}")
  }
}
