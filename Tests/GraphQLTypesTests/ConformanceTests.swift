import ContractBase
import ContractFiles
import GraphQLSyntax
import GraphQLTypes
import SchemaChanges
import TestSupport
import Testing

/// Cases recorded from graphql-js's own tests.
@Suite(.needsSharedMaterial) struct ConformanceTests {
  private static let codes: [String: [FindingCode]] = [
    "ExecutableDefinitions": [.nonExecutableDefinition], "KnownOperationTypes": [.unknownOperationType],
    "UniqueOperationNames": [.duplicateOperationName], "LoneAnonymousOperation": [.anonymousOperationNotAlone],
    "SingleFieldSubscriptions": [.subscriptionRootField], "FieldsOnCorrectType": [.undefinedField],
    "OverlappingFieldsCanBeMerged": [.conflictingFields], "ScalarLeafs": [.leafSelection],
    "KnownArgumentNames": [.unknownArgument],
    "UniqueArgumentNames": [.duplicateArgument], "ProvidedRequiredArguments": [.missingArgument],
    "UniqueFragmentNames": [.duplicateFragmentName], "KnownTypeNames": [.unknownType],
    "FragmentsOnCompositeTypes": [.fragmentOnLeafType],
    "NoUnusedFragments": [.unusedFragment], "KnownFragmentNames": [.unknownFragment],
    "NoFragmentCycles": [.fragmentCycle],
    "PossibleFragmentSpreads": [.impossibleSpread],
    "ValuesOfCorrectType": [.invalidValue, .unknownInputField, .missingInputField],
    "UniqueInputFieldNames": [.duplicateInputField], "KnownDirectives": [.unknownDirective, .misplacedDirective],
    "UniqueDirectivesPerLocation": [.duplicateDirective], "UniqueVariableNames": [.duplicateVariable],
    "VariablesAreInputTypes": [.variableNotInputType], "NoUndefinedVariables": [.undefinedVariable],
    "NoUnusedVariables": [.unusedVariable], "VariablesInAllowedPosition": [.variableTypeMismatch],
    "UniqueOperationTypes": [.duplicateRootOperation], "UniqueEnumValueNames": [.duplicateEnumValue],
    "UniqueFieldDefinitionNames": [.duplicateField], "PossibleTypeExtensions": [.invalidExtension],
    "KnownArgumentNamesOnDirectives": [.unknownArgument], "UniqueDirectiveNames": [.duplicateDirectiveDefinition],
    "UniqueTypeNames": [.duplicateType], "LoneSchemaDefinition": [.duplicateSchemaDefinition],
    "ProvidedRequiredArgumentsOnDirectives": [.missingArgument],
    "UniqueArgumentDefinitionNames": [.duplicateArgumentDefinition],
  ]

  private func records(_ name: String, count: Int) throws -> [Value] {
    let records = try SharedMaterial.records("conformance/\(name).jsonl")
    try #require(records.count == count)
    return records
  }

  private func validator(for record: Value) throws -> OperationValidator {
    OperationValidator(
      schema: try Fixture.build(
        Files.read(SharedMaterial.url("conformance/schemas/" + record.text("schema")).path).text
      ).schema)
  }

  private func fires(_ rule: String, in findings: [Finding]) -> Bool {
    findings.contains { Self.codes[rule]?.contains($0.code) == true }
  }

  @Test func syntax() throws {
    // These two expect a parser that has fragment arguments turned off.
    let skipped = ["Parser-032", "Parser-033"]
    for record in try records("syntax", count: 312) where !skipped.contains(record.text("id")) {
      let finding = thrownFinding { try Fixture.parse(record.text("document")) }
      #expect((finding == nil) == record["valid"]?.boolean, "\(record.text("id"))")
      #expect(finding?.location?.position.line == record["line"]?.integer, "\(record.text("id"))")
    }
  }

  @Test func strings() throws {
    for record in try records("strings", count: 91) {
      let value = try Parser.parseConstant(Source(path: "", text: record.text("literal")))
      #expect(record["value"]?.isEquivalent(to: value) == true, "\(record.text("id"))")
    }
  }

  @Test func operations() throws {
    for record in try records("operations", count: 404) {
      let findings = try validator(for: record).validate(Fixture.parse(record.text("document"))).filter {
        $0.code != .deprecated
      }
      let (id, rule) = (record.text("id"), record.text("rule"))
      #expect(findings.isEmpty == record["rulesBroken"]?.items?.isEmpty, "\(id): \(findings.map(\.message))")
      #expect(fires(rule, in: findings) != record["errors"]?.items?.isEmpty, "\(id): \(findings.map(\.message))")
    }
  }

  @Test func schemas() throws {
    for record in try records("schemas", count: 202) {
      let built = try Fixture.build(record.text("sdl"))
      let (findings, id) = (built.fatalFaults + built.tolerableFaults(), record.text("id"))
      #expect(findings.isEmpty == record["valid"]?.boolean, "\(id): \(findings.map(\.message))")
      #expect(
        findings.allSatisfy { $0.code == .missingQueryRoot } == record["validIgnoringRoot"]?.boolean,
        "\(id): \(findings.map(\.message))")
      if let errors = record["ruleErrors"]?.items {
        #expect(fires(record.text("rule"), in: findings) != errors.isEmpty, "\(id)")
      }
    }
  }

  @Test func variables() throws {
    for record in try records("variables", count: 40) {
      let findings = try validator(for: record).validate(
        request: record["variables"]?.members ?? [], in: Source(path: "", bytes: []),
        for: Fixture.operation(record.text("document")))
      #expect(!findings.hasErrors == record["valid"]?.boolean, "\(record.text("id"))")
    }
  }

  @Test func changes() throws {
    let extras: [SchemaChange.Kind] = [.inputFieldDefaultChanged, .rootTypeChanged, .rootTypeRemoved, .oneOfAdded]
    for record in try records("changes", count: 56) {
      let (old, new) = try (Fixture.build(record.text("old")).schema, Fixture.build(record.text("new")).schema)
      let found = SchemaDiff.changes(from: old, to: new).filter { $0.severity != .safe && !extras.contains($0.kind) }
      let builtIns = old.types.filter { $0.isBuiltIn && new[$0.name] == nil }.map { _ in "type-removed breaking" }
      let expected = record["changes"]?.items?.map {
        "\(String($0.text("type").lowercased().map { $0 == "_" ? "-" : $0 })) \($0.text("severity"))"
      }
      #expect(
        (found.map { "\($0.kind.rawValue) \($0.severity.rawValue)" } + builtIns).sorted() == expected?.sorted(),
        "\(record.text("id"))")
    }
  }
}
