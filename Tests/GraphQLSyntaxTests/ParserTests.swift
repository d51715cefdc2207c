import ContractBase
import GraphQLSyntax
import TestSupport
import Testing

struct ParserTests {
  @Test(arguments: [
    ("{ a(b: 'x') }", 8, "double quotes"), ("{ a(b: 01) }", 9, "malformed"), ("{ a(b: \"\\uD83D\") }", 9, "escape"),
    ("{ a", 4, "'}'"), ("{ }", 3, "a field"), ("query ($a: Int = $b) { a }", 18, "constant"),
    ("\"d\" { a }", 1, "description"),
    ("extend type A", 14, "extension"), ("enum A { true }", 10, "other than"),
    ("directive @a on FEILD", 17, "did you mean FIELD"),
    ("{ é }", 3, "U+00E9"), ("{ a(b: \"é\" ? ) }", 12, "'?'"),
  ])
  func aSyntaxErrorHasItsPlaceAndCause(text: String, column: Int, cause: String) throws {
    let finding = try #require(thrownFinding { try Fixture.parse(text) })
    #expect(finding.code == .syntaxError && finding.location?.position == Position(line: 1, column: column))
    #expect(finding.message.contains(cause))
  }

  @Test(arguments: [
    (#""\u{1F600} \uD83D\uDE00 \n""#, "😀 😀 \n"), ("\"\"\"\n    a\r\n      b\n\n  \"\"\"", "a\n  b"),
    (#""""a \""" \n""""#, #"a """ \n"#),
  ])
  func stringsAreDecoded(literal: String, value: String) throws {
    #expect(try Parser.parseConstant(Source(path: "", text: literal)).string == value)
  }

  @Test(arguments: ["\n", "\r\n", "\r"])
  func positionsHoldPastCheckpointsWithAnyLineEnd(lineEnd: String) throws {
    let text =
      String(repeating: "# é and some more text" + lineEnd, count: 300) + "{ a(b: \""
      + String(repeating: "é", count: 400) + "\") ? }"
    #expect(thrownFinding { try Fixture.parse(text) }?.location?.position == Position(line: 301, column: 412))
  }

  @Test(arguments: 0..<50)
  func printingThenParsingGivesTheSameTree(seed: Int) throws {
    var random = Seeded(seed)
    let description = (0..<6).map { _ in random.pick(["a", " ", "\n", "\"", "\"\"\"", "\\", "é", "\t", "\r", "\u{1}"]) }
      .joined()
    let original = try Fixture.parse(
      "\(Value(description).json) " + RandomOperation.text(named: "A", seed: seed) + Fixture.sdl)
    let copy = try Fixture.parse(Printer.print(original))
    #expect(copy.operations[0].description?.text == description)
    #expect(Printer.print(copy) == Printer.print(original))
    func outline(_ set: SelectionSet?, _ document: Document) -> [String] {
      FragmentSet(document.fragments).fields(in: set.map { [$0] } ?? []).map { field in
        "\(field.key) \(field.name) \(Value(.object(field.arguments)).json) \(field.directives.map(\.name)) \(outline(field.selectionSet, document))"
      }
    }
    #expect(outline(copy.operations[0].selectionSet, copy) == outline(original.operations[0].selectionSet, original))
  }

  @Test func aTypeKeepsEveryWrapperUpToTheLimit() throws {
    let type = (0..<128).reduce("Int!") { "[\($0)]" + ($1 % 3 == 0 ? "!" : "") }
    #expect(try Fixture.parse("type A { a: \(type) }").types[0].members[0].type.description == type)
    #expect(thrownFinding { try Fixture.parse("type A { a: [\(type)] }") }?.code == .limitExceeded)
  }

  @Test(arguments: [("nmae", ["name"]), ("title", ["fullTitle"]), ("createdAt", ["created_at"]), ("zebra", [])])
  func suggestionsFindTyposAndRenames(name: String, expected: [String]) {
    #expect(Suggestions.nearest(to: name, among: ["id", "name", "fullTitle", "created_at"]) == expected)
  }

  @Test(arguments: [
    ("{ a b: a c { a } }", false), ("{ a b a }", true), ("{ a: b a }", true), ("{ a { b { c c } } }", true),
    ("{ a { ...F } }", true), ("{ a { ... { b } } }", true),
  ])
  func fieldsMayMergeOnlyWithARepeatedKeyOrAFragment(text: String, mayMerge: Bool) throws {
    #expect(try Fixture.operation(text).definition.selectionSet.mayMergeFields == mayMerge)
  }
}
