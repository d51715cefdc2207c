import ContractBase
import GraphQLTypes
import TestSupport
import Testing

struct NullVariablesTests {
  private static let sdl = """
    type Query { a(n: Int! = 1): Int, b(page: Page): Int, c(all: [Int!]): Int, d(by: By): Int, e(n: Int): Int, me: Query }
    input Page { size: Int! = 1, from: Int }
    input By @oneOf { id: Int }
    """

  private func codes(_ text: String, _ variables: String) throws -> [FindingCode] {
    let (values, validator) = (
      try Fixture.json(variables), OperationValidator(schema: try Fixture.build(Self.sdl).schema)
    )
    let operation = try Fixture.operation(text)
    try #require(validator.validate(operation).isEmpty)
    return validator.validate(request: values.root.members ?? [], in: values.source, for: operation).map(\.code)
  }

  @Test(arguments: [
    "query ($v: Int) { a(n: $v) me { a(n: $v) } }", "query ($v: Int) { b(page: { size: $v }) }",
    "query ($v: Int = 1) { c(all: [1, $v]) }", "query ($v: Int = 1) { d(by: { id: $v }) }",
    "query ($v: Boolean = true) { a @include(if: $v) }", "query ($v: Boolean) { ... @defer(if: $v) { a } }",
    "query ($v: Int) { me { ...F } } fragment F on Query { ... on Query { a(n: $v) } }",
  ])
  func nullIsRefusedWhereAbsenceIsNot(text: String) throws {
    #expect(try codes(text, #"{"v":null}"#) == [.invalidVariable])
    #expect(try codes(text, "{}") == [])
  }

  @Test(arguments: [
    "query ($v: Int) { e(n: $v) b(page: { from: $v }) }", "query ($v: Int) { a(n: $v) @skip(if: true) }",
    "query ($v: Int, $on: Boolean = false) { me @include(if: $on) { a(n: $v) } }",
  ])
  func nullPassesWhereItIsAllowedOrNeverRead(text: String) throws {
    #expect(try codes(text, #"{"v":null}"#) == [])
  }

  @Test func aDefaultOfNullCounts() throws {
    #expect(try codes("query ($v: Int = null) { a(n: $v) }", "{}") == [.invalidVariable])
  }
}
