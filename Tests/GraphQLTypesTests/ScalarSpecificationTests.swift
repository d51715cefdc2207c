import ContractBase
import GraphQLSyntax
import GraphQLTypes
import TestSupport
import Testing

struct ScalarSpecificationTests {
  private static let registry = "https://scalars.graphql.org/"
  private static let uuid = #""123e4567-e89b-12d3-a456-426614174000""#

  private func schema(_ url: String, name: String = "S") throws -> Schema {
    try Fixture.build("scalar \(name) @specifiedBy(url: \"\(url)\") type Query { s(s: \(name)): \(name) }").schema
  }

  /// The findings for the value in a reply, in a literal and in a variable.
  private func codes(_ value: String, in schema: Schema, conventions: Conventions = Conventions()) throws
    -> [FindingCode]
  {
    let validator = OperationValidator(schema: schema, conventions: conventions)
    let (body, operation) = (
      try Fixture.json("{\"data\":{\"s\":\(value)}}"), try Fixture.operation("query ($s: S) { s(s: $s) }")
    )
    let inReply = BodyChecker(schema: schema, conventions: conventions).check(body, against: .schema)
    let inLiteral = validator.validate(try Fixture.operation("{ s(s: \(value)) }"))
    let inVariable = validator.validate(request: body.root[.data]?.members ?? [], in: body.source, for: operation)
    return (inReply + inLiteral + inVariable).map(\.code)
  }

  @Test(
    arguments: [
      (registry + "andimarek/date-time.html", #""2025-01-31T09:30:00+01:00""#, #""2025-01-31""#),
      (registry + "andimarek/local-date", #""2024-02-29""#, #""2025-02-29""#),
      (registry + "chillicream/local-date-time", #""2025-01-31T09:30:00.5""#, #""2025-01-31T09:30:00Z""#),
      (registry + "apollographql/localtime-v0.1.html", #""23:59:59""#, #""24:00:00""#),
      (registry + "apollographql/yearmonth-v0.1", #""2025-12""#, #""2025-13""#),
      (registry + "AlexandreCarlton/nominal-duration", #""P1Y""#, #""1 year""#),
      (registry + "chillicream/byte", "-128", "128"), (registry + "chillicream/decimal", "1.5", #""1.5""#),
      (registry + "chillicream/unsigned-long", "18446744073709551615", "-1"),
      (registry + "chillicream/long", "-9223372036854775808", "9223372036854775808"),
      (registry + "jakobmerrild/long", #""12""#, "12"),
      ("https://datatracker.ietf.org/doc/html/rfc3339#section-5.6", #""2025-01-31""#, #""yesterday""#),
      ("https://www.rfc-editor.org/rfc/rfc3339.txt", #""09:30:00Z""#, "1738315800"),
      ("http://tools.ietf.org/html/rfc4122", uuid, #""1""#), ("https://www.rfc-editor.org/info/rfc9562/", uuid, "1"),
      ("https://tools.ietf.org/html/rfc3986", #""/books/1""#, #""not a url""#),
      ("https://url.spec.whatwg.org/", #""https://a.invalid""#, #""/books/1""#),
      ("https://www.rfc-editor.org/rfc/rfc4648", #""AQ==""#, #""a b""#),
      ("https://html.spec.whatwg.org/multipage/input.html#valid-e-mail-address", #""a@b.invalid""#, #""a""#),
      ("https://www.ecma-international.org/ecma-262/#sec-number.issafeinteger", "1", "9007199254740992"),
      ("https://github.com/ericelliott/cuid#broken-down", #""cjld2cjxh0000""#, #""1""#),
      ("https://www.w3.org/TR/did-core/", #""did:a:b""#, #""a""#),
      ("https://en.wikipedia.org/wiki/ISO_4217", #""EUR""#, #""euro""#),
    ] as [(String, String, String)])
  func aKnownURLGivesTheFormat(url: String, good: String, bad: String) throws {
    let schema = try schema(url)
    #expect(try codes(good, in: schema) == [])
    #expect(try codes(bad, in: schema) == [.wrongType, .invalidValue, .invalidVariable])
    for field in ["at", "id"] {
      let madeUp = SampleValues(schema: schema, conventions: Conventions()).leaf(
        try #require(schema[Name("S")]), named: Name(field), at: [.key(Name(field)), .index(300)])
      #expect(try codes(madeUp.json, in: schema) == [])
    }
  }

  @Test(arguments: [
    registry + "chillicream/any", "https://example.invalid/rfc3339", "https://www.rfc-editor.org/rfc/rfc8259", "", "#",
    "https://",
  ])
  func anotherURLSettlesNothing(url: String) throws {
    #expect(try codes("[1]", in: schema(url)) == [])
  }

  @Test(arguments: [("Date", "2025-01-31"), ("DateTime", "2025-01-31T09:30:00Z"), ("LocalTime", "09:30:00")])
  func theNameChoosesAmongAnRFCsForms(name: String, expected: String) throws {
    let schema = try schema("https://tools.ietf.org/html/rfc3339", name: name)
    #expect(
      SampleValues(schema: schema, conventions: Conventions()).input(TypeReference(Name(name)), named: .data).string
        == expected
    )
  }

  @Test func theConfigurationWins() throws {
    let schema = try schema("https://tools.ietf.org/html/rfc4122")
    var (formatted, unlike, alike) = (Conventions(), Conventions(), Conventions())
    formatted.scalars[Name("S")] = .int
    unlike.examples[Name("S")] = Value(1)
    alike.examples[Name("S")] = try Fixture.json(Self.uuid).root
    #expect(try codes("7", in: schema, conventions: formatted) == [])
    #expect(try codes("7", in: schema, conventions: unlike) == [])
    #expect(try codes("7", in: schema, conventions: alike).count == 3)
  }
}
