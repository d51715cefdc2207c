import ContractBase
import TestSupport
import Testing

struct JSONTests {
  @Test(arguments: [
    "", "{a:1}", "[1 2]", "{\"a\":01}", "\"a\nb\"", "[1,,]", "[,]", "nul", "1 2", "{\"a\":1 // c\n}", "\"\\x\"", "-",
  ])
  func malformedTextIsRejected(text: String) { #expect(thrownFinding { try Fixture.json(text) }?.code == .invalidJSON) }

  @Test func orderNumbersAndEscapesSurvive() throws {
    let root = try Fixture.json("{\t\"b\": 1.50, \"a\": [1e3, \"\\ud83d\\ude00\\u001b\\u009b\"] }").root
    #expect(root.json == #"{"b":1.50,"a":[1e3,"😀\u001b\u009b"]}"#)
  }

  @Test func aTrailingCommaIsAWarningAtTheComma() throws {
    #expect(
      try Fixture.json("{\"a\": [1,\n],}").findings.map { $0.location?.description } == [
        "test.json:1:9", "test.json:2:2",
      ])
  }

  @Test(arguments: [
    ("1", "1.0", true), ("1e2", "100", true), ("9007199254740993", "9007199254740992", false),
    ("99999999999999999998", "99999999999999999999", false), (#"{"a":1,"b":2}"#, #"{"b":2,"a":1}"#, true),
    ("[1,2]", "[2,1]", false),
  ])
  func equivalenceIsByMeaning(left: String, right: String, expected: Bool) throws {
    #expect(try Fixture.json(left).root.isEquivalent(to: Fixture.json(right).root) == expected)
  }

  @Test(
    arguments: [
      ([0x61, 0xC3, 0xA9], nil), ([0x61, 0xE9, 0x61], 1), ([0xC0, 0x80], 0), ([0xED, 0xA0, 0x80], 0),
      ([0xF0, 0x9F, 0x98], 0),
    ] as [([UInt8], Int?)])
  func malformedUTF8IsFound(bytes: [UInt8], offset: Int?) { #expect(bytes.firstInvalidUTF8 == offset) }

  @Test(arguments: [998, 999, 1000, 100_000])
  func aLongStringIsPrintedWhole(length: Int) {
    let text = String(repeating: "a", count: length)
    #expect(Value(text + "\n").json == "\"\(text)\\n\"")
  }
}
