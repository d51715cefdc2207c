import ContractBase
import GraphQLSyntax
import GraphQLTypes
import TestSupport
import Testing

struct DirectivesOnDirectivesTests {
  private static let sdl = """
    directive @tag(name: String) repeatable on DIRECTIVE_DEFINITION

    directive @old(n: Int) @tag(name: "a") repeatable on FIELD

    extend directive @old @deprecated(reason: "unused")

    type Query {
      a: Int
    }

    """

  @Test func theyPrintAsWritten() throws {
    #expect(try Printer.print(Fixture.parse(Self.sdl)) == Self.sdl)
  }

  @Test func anExtensionIsMerged() throws {
    let built = try Fixture.build(Self.sdl)
    #expect(built.tolerableFaults().isEmpty)
    #expect(built.schema.directive(Name("old"))?.directives.map(\.name.description) == ["tag", "deprecated"])
  }

  @Test(
    arguments: [
      ("directive @a @gone on FIELD", .unknownDirective), ("directive @a @old on FIELD", .misplacedDirective),
      ("extend directive @gone @tag", .invalidExtension), ("extend directive @old @deprecated", .duplicateDirective),
      ("directive @a @tag(name: 1) on FIELD", .invalidValue), ("extend directive @tag @tag", .directiveCycle),
      ("directive @a @b on DIRECTIVE_DEFINITION directive @b @a on DIRECTIVE_DEFINITION", .directiveCycle),
    ] as [(String, FindingCode)])
  func theyAreChecked(addition: String, code: FindingCode) throws {
    #expect(try Set(Fixture.build(Self.sdl + addition).tolerableFaults().map(\.code)) == [code])
  }

  @Test(arguments: ["extend directive @a", "extend directive @a(n: Int) @b", "directive @a repeatable @b on FIELD"])
  func aWrongFormIsASyntaxError(text: String) {
    #expect(thrownFinding { try Fixture.parse(text) }?.code == .syntaxError)
  }

  @Test func aDeprecatedOneSurvivesIntrospectionAndIsWarnedOf() throws {
    let query = try Fixture.operation(IntrospectionQuery.all[0].text)
    let data = try Introspector.data(for: query, variables: [], in: Fixture.build(Self.sdl).schema)
    let schema = SchemaBuilder.build([try IntrospectionReader.read(Fixture.json(data.json)).document]).schema
    #expect(schema.directive(Name("tag"))?.locations == [.directiveDefinition])
    let findings = OperationValidator(schema: schema).validate(try Fixture.parse("{ a @old }"))
    #expect(findings.map(\.message) == ["@old is deprecated: unused"])
  }

  @Test func introspectionListsADeprecatedOneOnlyIfAsked() throws {
    let query = try Fixture.operation("{ __schema { directives { name } } }")
    #expect(try !Introspector.data(for: query, variables: [], in: Fixture.build(Self.sdl).schema).json.contains("old"))
  }
}
