import GraphQLTypes
import SchemaChanges
import TestSupport
import Testing

struct SchemaDiffTests {
  @Test(arguments: [
    ("type Query { a: Int! }", "type Query { a: Int }", ["breaking field-changed-kind Query.a"]),
    ("type Query { a: [Int] }", "type Query { a: [Int!]! }", ["safe field-changed-kind-safe Query.a"]),
    ("type Query { a: Int }", "type Query { a(b: Int! = 1): Int }", ["dangerous optional-arg-added Query.a(b:)"]),
    (
      "type Query { a(b: Int! = 1): Int }", "type Query { a(b: Int!): Int }",
      ["breaking arg-default-value-change Query.a(b:)"]
    ),
    ("type Query { a(b: ID, b: Int): Int }", "type Query { a(b: ID, b: Int): Int }", []),
    ("input I { a: Int! }", "input I { a: Int }", ["safe field-changed-kind-safe I.a"]),
    ("input I { a: Int = 1 }", "input I { a: Int = 2 }", ["dangerous input-field-default-value-change I.a"]),
    ("input I { a: Int }", "input I @oneOf { a: Int }", ["breaking one-of-added I"]),
    ("enum E { A }", "enum E { A @deprecated }", ["safe deprecation-added E.A"]),
    (
      "type Query { a: Int } type R { a: Int }", "schema { query: R } type Query { a: Int } type R { a: Int }",
      ["breaking root-type-changed Query"]
    ),
    (
      "type Query { a(b: [Float] = 1, c: ID = 1): Int, d: Int }",
      "\"Q\" type Query { d: Int, a(c: ID = \"1\", b: [Float] = [1.0]): Int }", []
    ),
  ])
  func changesAreClassified(old: String, new: String, expected: [String]) throws {
    let changes = try SchemaDiff.changes(from: Fixture.build(old).schema, to: Fixture.build(new).schema)
    #expect(changes.map { "\($0.severity.rawValue) \($0.kind.rawValue) \($0.coordinate)" } == expected)
  }

  @Test func everyIntrospectionQueryIsValid() throws {
    let validator = OperationValidator(schema: Fixture.schema)
    let faults = try IntrospectionQuery.all.flatMap { validator.validate(try Fixture.parse($0.text)) }
    // Only graphql-js 15 spells it so.
    #expect(faults.map(\.subject) == ["__Type.specifiedByUrl"])
  }

  @Test func oldIntrospectionReadsAsSDL() throws {
    let reply = """
      {"__schema":{"queryType":{"name":"Q"},"mutationType":null,
       "directives":[{"name":"live","args":[],"onOperation":false,"onField":true}],
       "types":[{"kind":"SCALAR","name":"Int"},{"kind":"ENUM","name":"E","enumValues":[{"name":"A","isDeprecated":true}]},
        {"kind":"OBJECT","name":"Q","fields":[{"name":"a","type":{"kind":"NON_NULL","ofType":{"kind":"LIST","ofType":{"kind":"SCALAR","name":"Int"}}},
         "args":[{"name":"e","type":{"kind":"ENUM","name":"E"},"defaultValue":"\\"A\\""}]}]}]}}
      """
    let (document, omissions) = try IntrospectionReader.read(Fixture.json(reply))
    let sdl = try Fixture.build(
      "schema { query: Q } directive @live repeatable on FIELD enum E { A @deprecated } type Q { a(e: E = A): [Int]! }")
    #expect(
      SchemaDiff.changes(from: SchemaBuilder.build([document], omissions: omissions).schema, to: sdl.schema).map(
        \.message) == [])
  }
}
