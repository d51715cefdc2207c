import ContractBase
import GraphQLTypes
import TestSupport
import Testing

struct IncrementalDeliveryTests {
  private static let sdl = """
    type Query { book: Book, tags: [String] }
    type Mutation { save: Book, all: [Book] }
    type Subscription { added: Book }
    type Book { id: ID, title: String, tags: [String]! }

    """
  private static let declarations = """
    directive @defer(if: Boolean! = true, label: String) on FRAGMENT_SPREAD | INLINE_FRAGMENT
    directive @stream(if: Boolean! = true, label: String, initialCount: Int! = 0) on FIELD
    """

  private func codes(_ text: String, declaring declarations: String) throws -> [FindingCode] {
    try OperationValidator(schema: Fixture.build(Self.sdl + declarations).schema).validate(Fixture.parse(text))
      .map(\.code)
  }

  @Test(
    arguments: [
      ("{ book { title @defer } }", .misplacedDirective), ("{ ... @stream { tags } }", .misplacedDirective),
      ("query @defer { tags }", .misplacedDirective), ("{ book @stream { id } }", .misplacedDirective),
      ("{ ... @defer @defer { tags } }", .duplicateDirective), ("{ ... @defer(when: 1) { tags } }", .unknownArgument),
      ("{ ... @defer(if: 1) { tags } }", .invalidValue), ("{ ... @defer(label: 1) { tags } }", .invalidValue),
      (#"{ tags @stream(initialCount: "2") }"#, .invalidValue), ("{ tags @stream(initialCount: -1) }", .invalidValue),
      ("query ($a: String) { ... @defer(if: $a) { tags } }", .variableTypeMismatch),
      ("query ($a: String) { ... @defer(label: $a) { tags } }", .invalidValue),
      (
        #"{ tags @stream(label: "a") ...F } fragment F on Query { ... @defer(label: "a") { book { id } } }"#,
        .invalidValue
      ),
      (#"query A { tags @stream(label: "a") } query B { tags @stream(label: "a") }"#, .invalidValue),
      ("mutation { ... @defer { save { id } } }", .misplacedDirective),
      ("mutation { ...F } fragment F on Mutation { all @stream { id } }", .misplacedDirective),
      ("subscription { ... @defer(if: false) { added { id } } }", .misplacedDirective),
      ("subscription { ... @defer { added { id } } }", .misplacedDirective),
      ("subscription { added { ... @defer(if: true) { id } } }", .misplacedDirective),
      ("subscription { added { ...F } } fragment F on Book { tags @stream }", .misplacedDirective),
      ("{ tags @stream tags }", .conflictingFields), ("{ tags @stream tags @stream }", .conflictingFields),
      ("{ book { tags @stream(initialCount: 1) } book { tags @stream(initialCount: 2) } }", .conflictingFields),
    ] as [(String, FindingCode)], ["", declarations])
  func aBreachHasOneFinding(breach: (text: String, code: FindingCode), declarations: String) throws {
    #expect(try codes(breach.text, declaring: declarations) == [breach.code])
  }

  @Test(
    arguments: [
      #"{ a: book { ...F } b: book { ...F ...F } } fragment F on Book { tags @stream(label: "a") }"#,
      "{ ... @defer(label: null) { tags } ... @defer(label: null) { book { id } } }",
      "query ($a: Boolean) { ... @defer(if: $a) { tags } }", "{ a: tags @stream(initialCount: 1) tags }",
      "mutation { save { ... @defer { id } tags @stream } }",
      "subscription ($a: Boolean!) { added { ... @defer(if: $a) { id } tags @stream(if: false) } }",
      "subscription ($a: Boolean!) { added { ... @include(if: $a) { tags @stream } } }",
    ], ["", declarations])
  func whatTheRulesAllowPasses(text: String, declarations: String) throws {
    #expect(try codes(text, declaring: declarations) == [])
  }

  @Test func aSchemasOwnLocationsCount() throws {
    #expect(try codes("{ tags @defer }", declaring: "directive @defer on FIELD") == [])
    #expect(try codes("{ ... @defer { tags } }", declaring: "directive @defer on FIELD") == [.misplacedDirective])
    #expect(try codes("{ tags @stream }", declaring: "directive @stream(topic: ID!) on FIELD_DEFINITION") == [])
  }
}
