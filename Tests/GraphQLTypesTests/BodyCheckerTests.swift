import ContractBase
import GraphQLTypes
import TestSupport
import Testing

struct BodyCheckerTests {
  private func check(_ body: String, _ expectation: GraphQLTypes.Expectation, conventions: Conventions = Conventions())
    throws
    -> [String]
  {
    let document = try Fixture.json(body)
    return
      (document.duplicateKeys()
      + BodyChecker(schema: Fixture.schema, conventions: conventions).check(document, against: expectation)).map(
        \.brief)
  }

  private func operation(_ text: String, variables: String = "{}") throws -> GraphQLTypes.Expectation {
    .operation(try Fixture.operation(text), variables: try Fixture.json(variables).root.members ?? [])
  }

  @Test(arguments: [
    ("{ now }", "{}", ["missing-field data.now"]), ("{ count }", #"{"count":2147483648}"#, ["wrong-type data.count"]),
    ("{ count }", #"{"count":1.5}"#, ["wrong-type data.count"]),
    ("{ count }", #"{"count":1,"__typename":"Query"}"#, []),
    ("{ grid }", #"{"grid":[[1,2.5],null,[null],3]}"#, ["null-value data.grid[2][0]", "wrong-type data.grid[3]"]),
    ("{ now }", #"{"now":[{"any":"thing"}]}"#, []),
    ("{ hero { id } }", #"{"hero":{"id":1}}"#, ["wrong-type data.hero.id"]),
    ("{ n: count }", #"{"count":1}"#, ["unselected-field data.count", "missing-field data.n"]),
    ("{ hero { ... on Droid { job } } }", #"{"hero":{}}"#, []),
    ("{ hero { ... on Droid { job } } }", #"{"hero":{"job":1}}"#, ["wrong-type data.hero.job"]),
    ("{ hero { t: __typename ... on Droid { job } } }", #"{"hero":{"t":"Droid"}}"#, ["missing-field data.hero.job"]),
    ("{ hero { __typename } }", #"{"hero":{"__typename":"Character"}}"#, ["wrong-typename data.hero.__typename"]),
    ("{ hero { __typename } }", #"{"hero":{"__typename":"[type]"}}"#, ["wrong-typename data.hero.__typename"]),
    ("{ hero { __typename } }", #"{"hero":{"__typename":null}}"#, ["null-value data.hero.__typename"]),
    ("{ count @skip(if: true) now }", #"{"now":1,"count":1}"#, ["unselected-field data.count"]),
    ("query ($a: Boolean!) { count @include(if: $a) ... @defer { now } }", #"{},"hasNext":true"#, []),
    ("query ($a: Boolean!) { hero @include(if: $a) { id } }", #"{"hero":{}}"#, ["missing-field data.hero.id"]),
    ("query ($a: Boolean!) { hero { id } hero @include(if: $a) { name } }", #"{"hero":{"id":"1"}}"#, []),
    ("{ count local @client }", #"{"count":1,"local":2}"#, []),
    ("{ count }", #"{"count":1,"count":1}"#, ["duplicate-key data.count"]),
  ])
  func dataIsCheckedAgainstTheOperation(text: String, data: String, expected: [String]) throws {
    #expect(try check("{\"data\":\(data)}", operation(text)) == expected)
  }

  @Test(arguments: [
    ("{}", ["malformed-response the body"]), (#"{"data":null}"#, ["malformed-response data"]),
    (#"{"errors":[]}"#, ["malformed-response data"]),
    (#"{"data":[]}"#, ["malformed-response data"]), (#"{"errors":[{"message":"a"}]}"#, []),
    (#"{"errors":"a"}"#, ["malformed-response errors"]),
    (#"{"errors":[{}]}"#, ["malformed-response errors[0].message"]), (#"{"hero":null}"#, ["no-envelope the body"]),
    (#"{"hero":1}"#, ["no-envelope the body", "wrong-type hero"]),
    (
      #"{"data":{"hero":null},"errors":[{"message":"a","path":["hero","id"],"locations":[{"line":1,"column":1}]}]}"#, []
    ),
    (#"{"data":{"hero":null},"errors":[{"message":"a","path":["villain"]}]}"#, ["malformed-response errors[0].path"]),
    (
      #"{"data":null,"errors":[{"message":"a","path":"hero","locations":[1]}]}"#,
      ["malformed-response errors[0].locations", "malformed-response errors[0].path"]
    ),
  ])
  func theEnvelopeIsChecked(body: String, expected: [String]) throws {
    #expect(try check(body, operation("{ hero { id } }")) == expected)
  }

  @Test func aPinnedVariableDecidesACondition() throws {
    let text = "query ($a: Boolean!) { count @include(if: $a) }"
    #expect(try check(#"{"data":{}}"#, operation(text, variables: #"{"a":true}"#)) == ["missing-field data.count"])
    #expect(try check(#"{"data":{}}"#, operation(text, variables: #"{"a":false}"#)) == [])
  }

  @Test func withLessKnownOtherKeysAreCheckedAsFields() throws {
    let body = #"{"data":{"hero":{"name":1,"nope":1}}}"#
    let faults = ["wrong-type data.hero.name", "unknown-field data.hero.nope"]
    #expect(try check(body, .schema) == faults)
    #expect(
      try check(body, .selector(Fixture.operation("{ hero { id } }"), variables: [])) == faults + [
        "missing-field data.hero.id"
      ])
    #expect(try check(#"{"data":{"rate":{"stars":null}}}"#, .schema) == ["null-value data.rate.stars"])
  }

  @Test func apolloNeedsTypenamesBelowTheRoot() throws {
    var conventions = Conventions()
    conventions.client = .apolloIOS
    #expect(
      try check(#"{"data":{"hero":{"id":"1"}}}"#, operation("{ hero { id } }"), conventions: conventions) == [
        "missing-field data.hero.__typename"
      ])
  }

  @Test(arguments: [
    ("date", "\"2024-02-29\"", "\"2023-02-29\""),
    ("date-time", "\"2024-01-02T03:04:05.678+01:00\"", "\"2024-01-02 03:04:05\""),
    ("uri", "\"mailto:a@example.com\"", "\"/a\""), ("uuid", "\"123e4567-E89B-12d3-a456-426614174000\"", "\"123\""),
    ("int", "9007199254740993", "1.5"), ("float", "1", "\"1\""), ("boolean", "true", "1"), ("object", "{}", "[]"),
    ("string", "\"\"", "1"),
  ])
  func configuredScalarsAreChecked(name: String, good: String, bad: String) throws {
    var conventions = Conventions()
    conventions.scalars[Name("Time")] = try #require(ScalarFormat.named.first { $0.key == name }).value
    let sample = SampleValues(schema: Fixture.schema, conventions: conventions).leaf(
      try #require(Fixture.schema[Name("Time")]), named: Name("now"))
    let results = try [good, sample.json, bad].map {
      try check("{\"data\":{\"now\":\($0)}}", operation("{ now }"), conventions: conventions)
    }
    #expect(results == [[], [], ["wrong-type data.now"]])
  }
}
