import ContractBase
import ContractCore
import ContractEngine
import ContractFiles
import ContractLoading
import Foundation
import GraphQLSyntax
import GraphQLTypes

/// The example project, which gives the fuzzed input a schema and operations to meet.
let project: Project = {
  guard let workspace = try? ProjectLoader([Configuration()]).workspaces().first else {
    fatalError("run this from the repository's root")
  }
  return workspace.project
}()

private let pairer = ReplyPairer(project)
private let target = ProcessInfo.processInfo.environment["FUZZ_TARGET"]

@_cdecl("LLVMFuzzerTestOneInput")
public func fuzz(_ start: UnsafePointer<UInt8>, _ count: Int) -> Int32 {
  if let fuzzConnection = connectionTargets[target ?? ""] {
    fuzzConnection(Array(UnsafeBufferPointer(start: start, count: count)))
    return 0
  }
  var findings: [Finding]
  do {
    let source = try TextFile.decode(
      Array(UnsafeBufferPointer(start: start, count: count)), path: "contracts/fuzz.yaml")
    switch target {
    case "graphql": findings = try fuzzGraphQL(source)
    case "json": findings = try fuzzJSON(source)
    case "swift": findings = fuzzSwift(source)
    case "models": findings = fuzzModels(source)
    default: findings = fuzzContracts(source)
    }
  } catch {
    findings = FatalFindings(error).findings
  }
  for finding in findings { _ = (finding.location?.position, finding.location?.resolved.bytes) }
  return 0
}

private func fuzzGraphQL(_ source: Source) throws -> [Finding] {
  let document = try Parser.parse(source)
  let printed = Printer.print(document)
  precondition((try? Printer.print(Parser.parse(Source(path: "", text: printed)))) == printed, "printing isn't stable")
  let built = SchemaBuilder.build([document])
  precondition(SchemaDiff.changes(from: built.schema, to: built.schema).isEmpty, "a schema differs from itself")
  _ = SchemaDiff.changes(from: project.schema, to: built.schema)
  let collector = UsageCollector(schema: project.schema)
  for operation in document.resolvedOperations() { collector.add(operation) }
  return project.validator.validate(document) + built.fatalFaults + built.tolerableFaults()
}

private func fuzzJSON(_ source: Source) throws -> [Finding] {
  _ = DecodedRequest(WireRequest(method: "POST", url: RequestURL("/"), body: source.bytes))
  let body = try JSONParser.parse(source)
  precondition(
    (try? JSONParser.parse(Source(path: "", text: body.root.json)))?.root.json == body.root.json,
    "printing isn't stable")
  let expectations = project.catalog.operations.map { Expectation.operation($0.operation, variables: []) } + [.schema]
  _ = try? IntrospectionReader.read(body)
  let recorded = ((try? HARFile(body))?.contracts ?? []) + (WireMockFile(body, reader: FileReader())?.contracts ?? [])
  return findings(of: recorded) + body.duplicateKeys()
    + expectations.flatMap { project.bodyChecker.check(body, against: $0) }
}

private func fuzzSwift(_ source: Source) -> [Finding] {
  // Any file will do as the place where the text is read from.
  guard let entry = try? FileKind.sources.survey(["Package.swift"]).entries.first else { return [] }
  var reader = FileReader()
  reader.drafts[entry.status.identity] = source.bytes
  let library = SourceLibrary([entry], in: "", reader: reader)
  let catalog = OperationCatalog([], sources: library.files)
  let operations = catalog.files.flatMap(\.operations).flatMap { $0.findings(by: project.validator, in: catalog) }
  let ofReplies = library.files.flatMap(\.replies).flatMap { reply -> [Finding] in
    let pairing = pairer.pair(reply)
    guard let contract = reply.contract(pairing, scenario: "") else { return [] }
    return Array(CheckedContract(at: 0, in: Router([contract]), project: project, pairing: pairing).findings)
  }
  return catalog.files.flatMap(\.faults) + operations + catalog.findingsOfUnusedFragments(by: project.validator)
    + ofReplies + findings(of: library.files.flatMap(\.endpoints))
    + catalog.operations.flatMap { catalog.findings(ofVariablesBeside: $0, by: project.validator) }
}

private func findings(of found: [FoundContract]) -> [Finding] {
  found.compactMap { try? $0.contract(in: project.catalog, scenario: "") }.flatMap {
    CheckedContract(at: 0, in: Router([$0]), project: project).findings
  }
}

private func fuzzContracts(_ source: Source) -> [Finding] {
  // Paths that the fuzzer makes up must stay inside the example.
  func leaves(_ value: Value) -> Bool {
    value.string.map { $0.hasPrefix("/") || $0.contains("../") }
      ?? (value.items ?? value.members?.map(\.value) ?? []).contains(where: leaves)
  }
  guard (try? YAMLParser.parse(source))?.contains(where: leaves) != true else { return [] }
  let file = ContractFile(source, catalog: project.catalog)
  let router = Router(file.contracts)
  return file.allFaults
    + router.contracts.indices.flatMap { position in
      let checked = CheckedContract(at: position, in: router, project: project)
      return Array(checked.findings) + [router.unreachability(of: checked, at: position)].compactMap { $0 }
    }
}
