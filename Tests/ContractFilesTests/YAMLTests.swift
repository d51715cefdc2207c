import ContractBase
import ContractFiles
import TestSupport
import Testing

struct YAMLTests {
  private func parse(_ text: String) throws -> Value { try YAMLParser.parseOne(Source(path: "a.yaml", text: text)) }

  @Test(arguments: [
    ("[NO, on, 2024-01-02, 1_000, 1.2.3, '1', !!str 2]", #"["NO","on","2024-01-02","1_000","1.2.3","1","2"]"#),
    ("[1.50, 1e3, +1, .5, 007, 0x1F, 0o17, -0, ~, True]", "[1.50,1e3,1,0.5,7,31,15,-0,null,true]"),
    ("a: &x { b: 1, c: 2 }\nd: { <<: *x, c: 3 }\ne: *x", #"{"a":{"b":1,"c":2},"d":{"b":1,"c":3},"e":{"b":1,"c":2}}"#),
    (#"{ a: "\ud83d\ude00!", b: '\ud83d\ude00', c: "\\ud83d" }"#, #"{"a":"😀!","b":"\\ud83d\\ude00","c":"\\ud83d"}"#),
    ("x:\n  y: {\n\t\"a\": {\n\t\t\"b\": true\n\t}\n}", #"{"x":{"y":{"a":{"b":true}}}}"#), ("# nothing\n", "null"),
  ])
  func valuesFollowTheCoreSchema(text: String, json: String) throws { #expect(try parse(text).json == json) }

  @Test(arguments: [
    ("a:\n\tb: 1", "2:1", "tab"), ("a: {{name}}", "1:5", "quotes"), ("a: *nope", "1:4", "anchor"),
    ("a: &x [*x]", "1:8", "anchor"),
    ("é: .inf", "1:4", "JSON"), ("a: !include b", "1:4", "tag"), ("a: \u{7}", "1:4", "control"),
    ("a: 1\n<<<<<<< HEAD\nb: 2", "2:1", "merge"),
  ])
  func aFaultHasItsPlaceAndCause(text: String, place: String, cause: String) throws {
    let finding = try #require(thrownFinding { try parse(text) })
    #expect(finding.location?.description == "a.yaml:" + place && finding.message.contains(cause))
  }

  @Test(arguments: [
    ("é: |\n  { é\n    X }", "3:5"), ("é: >- # c\n  a\n\n  b X", "4:5"), (#"é: "a\n\t\u00e9\" X""#, "1:19"),
    ("é: 'it''s X'", "1:11"),
    ("é: a\n  b X", "2:5"), ("é: &a |\r\n  a\r\n  X", "3:3"),
  ])
  func positionsLeadBackIntoEveryStyleOfString(text: String, place: String) throws {
    let source = Source(path: "a.yaml", text: text)
    let value = try #require(YAMLParser.parseOne(source)["é"])
    let inner = source.embedded(value.string ?? "", at: value.span)
    let offset = try #require(inner.bytes.firstIndex(of: UInt8(ascii: "X")))
    #expect(inner[Span(offset, offset + 1)].description == "a.yaml:" + place)
  }

  @Test(arguments: 0..<30)
  func printingThenParsingGivesTheSameValue(seed: Int) throws {
    var random = Seeded(seed)
    func text() -> String {
      (0..<2).map { _ in
        random.pick(["", "a", "no", "1", ": ", " #", "\n", "é", "-", "\u{85}", "\u{2028}", "\u{FFFE}", "<<", "'"])
      }.joined()
    }
    func value(_ depth: Int) -> Value {
      if depth == 0 || random.chance(30) { return random.pick([Value(text()), Value(text()), Value(1), Value(.null)]) }
      let count = random.pick([0, 1, 3])
      return random.chance(50)
        ? Value((0..<count).map { _ in value(depth - 1) })
        : Value(.object((0..<count).map { _ in .init(Name(text()), value(depth - 1)) }))
    }
    let original = Value([value(4)])
    #expect(try parse(original.yaml).json == original.json)
    #expect(try parse(original.flowYAML).json == original.json)
  }
}
