import ContractBase
import GraphQLTypes
import TestSupport
import Testing

struct RuleTests {
  private let validator = OperationValidator(schema: Fixture.schema)

  @Test(
    arguments: [
      ("{ count } scalar A", .nonExecutableDefinition), ("query A { count } query A { now }", .duplicateOperationName),
      ("{ count } query A { now }", .anonymousOperationNotAlone),
      ("subscription { ticked rated { stars } }", .subscriptionRootField),
      ("subscription { __typename }", .subscriptionRootField),
      ("subscription { ticked @skip(if: false) }", .subscriptionRootField),
      ("{ hero { nmae } }", .undefinedField), ("{ a: count a: featureFlag }", .conflictingFields),
      ("{ hero(episode: JEDI) { id } hero { id } }", .conflictingFields),
      ("{ hero { ... on Human { a: height } ... on Droid { a: job } } }", .conflictingFields),
      ("{ hero { a: id } ...F } fragment F on Query { hero { a: name } }", .conflictingFields),
      ("{ hero }", .leafSelection), ("{ count { a } }", .leafSelection),
      ("{ hero(ep: JEDI) { id } }", .unknownArgument),
      ("{ human(id: 1, id: 1) { id } }", .duplicateArgument), ("{ human { id } }", .missingArgument),
      ("{ ...F } fragment F on Query { count } fragment F on Query { count }", .duplicateFragmentName),
      ("{ hero { ... on Wookiee { id } } }", .unknownType), ("{ ... on Episode { a } }", .fragmentOnLeafType),
      ("{ count } fragment F on Query { count }", .unusedFragment), ("{ ...F }", .unknownFragment),
      ("{ ...F } fragment F on Query { ...G } fragment G on Query { ...F }", .fragmentCycle),
      ("{ hero { ... on Ship { name } } }", .impossibleSpread), ("{ hero(episode: \"JEDI\") { id } }", .invalidValue),
      ("{ search(first: 2147483648) { __typename } }", .invalidValue),
      ("{ search(first: 1.0) { __typename } }", .invalidValue),
      ("{ find(by: { id: 1, name: \"a\" }) { __typename } }", .invalidValue),
      ("{ find(by: { id: null }) { __typename } }", .invalidValue),
      ("{ search(filter: { short: true }) { __typename } }", .unknownInputField),
      ("{ search(filter: { tall: true, tall: true }) { __typename } }", .duplicateInputField),
      ("mutation { rate(episode: JEDI, review: {}) { stars } }", .missingInputField),
      ("{ count @cache }", .unknownDirective),
      ("query @skip(if: true) { count }", .misplacedDirective),
      ("{ count @skip(if: true) @skip(if: true) }", .duplicateDirective),
      ("query ($a: ID!, $a: ID!) { human(id: $a) { id } }", .duplicateVariable),
      ("query ($a: Ship) { count @connection(key: $a) }", .variableNotInputType),
      ("{ human(id: $a) { id } }", .undefinedVariable),
      ("query ($a: ID) { count }", .unusedVariable), ("query ($a: ID) { human(id: $a) { id } }", .variableTypeMismatch),
      ("query ($a: ID) { find(by: { id: $a }) { __typename } }", .variableTypeMismatch), ("{ old }", .deprecated),
    ] as [(String, FindingCode)])
  func eachOperationRuleFiresAlone(document: String, code: FindingCode) throws {
    #expect(
      Set(validator.validate(try Fixture.parse(document)).map(\.code)).subtracting(
        code == .duplicateFragmentName ? [.unusedFragment] : []) == [code])
  }

  @Test(arguments: [
    "{ __schema { types { name } } __type(name: \"A\") { kind } }",
    "query ($a: Int) { search(first: $a) { __typename } }",
    "query ($a: ID = 1) { human(id: $a) { id } }", "{ search(filter: { and: { tall: true } }) { __typename } }",
    "{ hero { ... on Human { a: name } ... on Droid { a: job } } }",
    "\"About\" query (\"The id\" $a: ID!) { human(id: $a) { id } }",
    "query A @apollo_client_ios_localCacheMutation { isLoggedIn @client hero { ... @defer(label: \"a\") { friends @stream { id } } } }",
  ])
  func validOperationsPass(document: String) throws {
    #expect(validator.validate(try Fixture.parse(document)).map(\.message) == [])
  }

  @Test func anOperationNeedsItsRoot() throws {
    let validator = OperationValidator(schema: try Fixture.build("type Query { a: Int }").schema)
    #expect(validator.validate(try Fixture.parse("mutation { a }")).map(\.code) == [.unknownOperationType])
  }

  @Test(
    arguments: [
      ("{ human }", false, []), ("{ human(id: $a) { id } }", false, []), ("{ count }", true, []),
      ("{ human(id: true) }", false, [.invalidValue]),
    ] as [(String, Bool, [FindingCode])])
  func aSelectorMayOmitButNotMisstate(selector: String, isWhole: Bool, codes: [FindingCode]) throws {
    let result = validator.validate(selector: try Fixture.operation(selector))
    #expect(result.isWhole == isWhole && result.findings.map(\.code) == codes)
  }

  @Test func faultsInUnusedFragmentsAreWarningsUntilTheyAreSent() throws {
    let document = try Fixture.parse("fragment F on Query { a: count a: now nope }")
    let findings = validator.validate(unused: document.fragments) { _ in nil }
    #expect(Set(findings.map(\.code)) == [.unusedFragment, .undefinedField, .conflictingFields])
    #expect(!findings.hasErrors)
    #expect(validator.validate(document).map(\.severity) == [.error, .error, .error])
  }

  @Test(
    arguments: [
      ("{ a }", .executableDefinitionInSchema),
      ("schema { query: Query } schema { mutation: M } type M { a: Int }", .duplicateSchemaDefinition),
      ("schema { query: Query query: Query }", .duplicateRootOperation),
      ("schema { mutation: Query }", .missingQueryRoot),
      ("input Mutation { a: Int }", .invalidRootType), ("schema { query: Query mutation: Query }", .invalidRootType),
      ("scalar A scalar A", .duplicateType), ("scalar Int", .duplicateType),
      ("extend type Query { q: Int }", .duplicateField),
      ("enum E { A A }", .duplicateEnumValue), ("type A { a(b: Int, b: Int): Int }", .duplicateArgumentDefinition),
      ("directive @a on FIELD directive @a on FIELD", .duplicateDirectiveDefinition),
      ("extend type A { a: Int }", .invalidExtension),
      ("extend enum Query { A }", .invalidExtension), ("type A { __a: Int }", .reservedName), ("type A", .emptyType),
      ("input I { a: Query }", .wrongTypeKind), ("union U = Int", .invalidUnionMember),
      ("type A { a: B }", .unknownType),
      ("interface I { a: Int! } type A implements I { a: Int }", .invalidImplementation),
      ("interface I { a: Int } type A implements I { a: Int @deprecated }", .invalidImplementation),
      ("type A { a(b: Int = \"c\"): Int }", .invalidDefault), ("input I @oneOf { a: Int! }", .invalidOneOf),
      ("input I { a: Int } extend input I @oneOf", .invalidOneOf), ("input I { a: I! }", .inputCycle),
      ("input I { a: I = {} }", .inputCycle),
      ("directive @a(b: I) on INPUT_FIELD_DEFINITION input I { c: Int @a }", .directiveCycle),
      ("input I { a: Int! @deprecated }", .deprecatedRequiredInput), ("type A @key { a: Int }", .unknownDirective),
    ] as [(String, FindingCode)])
  func eachTypeSystemRuleFiresAlone(sdl: String, code: FindingCode) throws {
    let built = try Fixture.build("type Query { q: Int } " + sdl)
    #expect((built.fatalFaults + built.tolerableFaults()).map(\.code) == [code])
  }
}
