import CommandSupport
import TestSupport
import Testing

struct GeneratedCodeTests {
  /// In the form of Apollo iOS 2.
  private static let generated = """
    // @generated
    nonisolated public struct FindQuery: GraphQLQuery {
      public static let operationName: String = "Find"
      public static let operationDocument: ApolloAPI.OperationDocument = .init(
        definition: .init(#"query Find { found { __typename ... on Book { kind: genre ...Cover } } }"#, fragments: [Cover.self]))
      nonisolated public struct Data: API.SelectionSet {
        @_spi(Execution) public static var __parentType: any ApolloAPI.ParentType { API.Objects.Query }
        @_spi(Execution) public static var __selections: [ApolloAPI.Selection] { [.field("found", Found.self)] }
        nonisolated public struct Found: API.SelectionSet {
          @_spi(Execution) public static var __parentType: any ApolloAPI.ParentType { API.Unions.Result }
          @_spi(Execution) public static var __selections: [ApolloAPI.Selection] { [
            .field("__typename", String.self),
            .inlineFragment(AsBook.self),
          ] }
          nonisolated public struct AsBook: API.InlineFragment {
            @_spi(Execution) public static var __parentType: any ApolloAPI.ParentType { API.Objects.Book }
            @_spi(Execution) public static var __selections: [ApolloAPI.Selection] { [
              .field("genre", alias: "kind", GraphQLEnum<API.Genre>.self),
              .fragment(Cover.self),
            ] }
          }
        }
      }
    }
    nonisolated public struct Cover: API.SelectionSet, Fragment {
      public static var fragmentDefinition: StaticString { #"fragment Cover on Book { __typename year }"# }
      @_spi(Execution) public static var __parentType: any ApolloAPI.ParentType { API.Objects.Book }
      @_spi(Execution) public static var __selections: [ApolloAPI.Selection] { [.field("year", Int.self)] }
    }
    """

  private func app() throws -> Sandbox {
    try Sandbox.app([
      "Find.graphql.swift": Self.generated,
      "contracts/find.graphql":
        "query Find {\n  found { ... on Book { kind: genre, ...Cover } }\n}\nfragment Cover on Book { year }",
    ])
  }

  @Test func anOperationAndItsCodeAreOneCase() throws {
    let run = try app().verify("--strict")
    #expect(run.names(withStatus: "passed") == ["Find"])
    #expect(run.ties == ["FindQuery.Data by generated"])
  }

  @Test(
    arguments: [
      (
        "schema.graphql", "year: Int!", "year: Int",
        "Book.year is Int, so it may be null, but Cover.year isn't optional"
      ),
      ("schema.graphql", "year: Int!", "year: String!", "Book.year is String!, but Cover.year reads it as Int"),
      ("schema.graphql", "genre: Genre!", "genre: Genre", "but FindQuery.Data.Found.AsBook.kind isn't optional"),
      (
        "contracts/find.graphql", "{ year }", "{ year id }",
        "the generated Cover differs from contracts/find.graphql: it lacks `id`"
      ),
      ("contracts/find.graphql", "kind: genre,", "", "it still has `kind: genre` in found.(... on Book)"),
      ("contracts/find.graphql", "fragment", "query New { count } fragment", "New has no generated code"),
    ] as [(String, String, String, String)])
  func codeThatIsStaleFailsEvenAfterANewLock(file: String, old: String, new: String, message: String) throws {
    let app = try app()
    try app.replace(old, with: new, in: file)
    try app.run("lock")
    let run = try app.verify()
    #expect(run.codes == ["stale-generated-code"])
    #expect(run.findings.first?.text("message").contains(message) == true)
  }

  @Test(arguments: [("NOVEL", "NOVEL EPIC"), ("pages: Int", "pages: Int!")])
  func aChangeThatTheCodeTakesIsOnlyCounted(old: String, new: String) throws {
    let app = try app()
    try app.run("lock")
    try app.replace(old, with: new, in: "schema.graphql")
    #expect(try app.verify("--strict").status == 0)
  }

  @Test func aScalarsAliasShapesWhatIsMadeUpButNotWhatIsSent() throws {
    let app = try Sandbox.app([
      "CustomScalars/JSON.swift": "public typealias JSON = String",
      "schema.graphql": "scalar JSON type Query { settings(like: JSON): JSON! }",
      "contracts/q.graphql": "query Q { settings(like: { a: 1 }) }",
    ])
    try app.run("generate")
    #expect(try app.verify("--strict").names(withStatus: "passed") == ["Q", "Q"])
  }
}
