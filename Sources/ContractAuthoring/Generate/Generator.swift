import ContractBase
import ContractCore
import ContractEngine
import ContractFiles
import ContractLoading
import ContractRunner
import ContractThreads
import GraphQLTypes

/// `contracts generate`: a contract file for each operation that has no contract.
package struct Generator: Sendable {
  private enum Draft: Sendable {
    case text(String, Overlap)
    case skipped(String)
    case failed([Finding])
  }

  private let workspace: Workspace
  private let provider: Provider?
  private let variables: [Value.Member]

  private var project: Project { workspace.project }

  /// Covers the named operations, or else all, in each project.
  package static func run(
    _ workspaces: [Workspace], names: [String], variables: [Value.Member], provider: (Project) -> Provider?
  ) throws -> AuthoringOutcome {
    let generators = workspaces.map { Generator(workspace: $0, provider: provider($0.project), variables: variables) }
    let known = generators.flatMap(\.project.catalog.names)
    let faults = generators.flatMap(\.project.operationFileFindings.errors).distinct
    let targets = workspaces.map { $0.mapContracts { $0.targets.compactMap(\.app).map(ObjectIdentifier.init) } }
    // What a broken file holds is unknown, so it could be written a second time.
    guard targets.allSatisfy(\.faults.isEmpty) else { throw FatalFindings(targets.flatMap(\.faults)) }
    guard generators.contains(where: { !$0.project.catalog.operations.isEmpty }) else {
      throw FatalFindings(faults + [Finding(.nothingToCheck, "no operations were found; pass --operations", at: nil)])
    }
    for name in names where !known.contains(Name(name)) {
      throw Finding(
        .unknownOperation, "the app has no operation named \(name)\(Suggestions.hint(for: name, among: known))", at: nil
      )
    }
    var outcome = AuthoringOutcome()
    outcome.findings = faults
    for (generator, targets) in zip(generators, targets) {
      try generator.run(names: names, covered: Set(targets.outputs.flatMap { $0 }), into: &outcome)
    }
    return outcome
  }

  private func run(names: [String], covered: Set<ObjectIdentifier>, into outcome: inout AuthoringOutcome) throws {
    let wanted = project.catalog.operations.filter {
      names.isEmpty ? !$0.operation.isLocal : names.contains($0.operation.title)
    }
    let bare = wanted.filter { !covered.contains(ObjectIdentifier($0)) }
    var files = NewFiles()
    var written = 0
    var shared: [ObjectIdentifier: String] = [:]
    for (entry, draft) in zip(bare, bare.concurrentMap(width: provider == nil ? nil : Provider.concurrency, draft)) {
      if let path = shared[ObjectIdentifier(entry)] {
        outcome.lines.append("Skipped \(entry.operation.title): \(path) answers it too")
        continue
      }
      switch draft {
      case .text(let text, let overlap):
        let stem = overlap.filePrefix + entry.operation.fileStem
        let path = try files.write(
          text, stem: stem, suffix: workspace.configuration.contractSuffix,
          in: workspace.configuration.generatedFolder())
        outcome.lines.append("Wrote \(path)")
        written += 1
        for twin in overlap.twins { shared[ObjectIdentifier(twin)] = path }
      case .skipped(let reason): outcome.lines.append("Skipped \(entry.operation.title): \(reason)")
      case .failed(let findings): outcome.findings += findings
      }
    }
    let rest = wanted.count > bare.count ? "; \(counted(wanted.count - bare.count, "operation")) already had one" : ""
    outcome.lines.append(
      "Wrote \(counted(written, "contract"))\(workspace.name.map { " for \($0)" } ?? "")\(rest)."
        + (written > 0 ? " Next: contracts verify" : ""))
  }

  private func draft(for entry: AppOperation) -> Draft {
    let operation = entry.operation
    let location = operation.definition.location
    func failed(_ findings: [Finding]) -> Draft {
      .failed(findings.map { $0.noting("so \(operation.title) got no contract", at: location) })
    }
    let errors = project.findings(of: entry).errors
    guard errors.isEmpty else { return failed(errors) }
    let hasOwnName = operation.name.map { project.catalog.named($0).count == 1 } ?? false
    if operation.hasHoles,
      !hasOwnName || project.findings(of: entry).contains(where: { $0.code == .unreadSource })
    {
      return .skipped(Provider.Objection.holes.description)
    }
    let pinned = variables.filter { given in operation.definition.variables.contains { $0.name == given.key } }
    func contract(_ body: KeyValuePairs<String, Value?>) -> String {
      let selector = operation.selector(variables: pinned, isKnown: hasOwnName, in: project)
      return Value(object: ["graphQL": selector, "response": Value(object: ["body": Value(object: body)])]).yaml
    }
    let matched = hasOwnName ? [] : check(contract(["fill": Value(.object([]))]), blaming: location).matched
    let overlap = Overlap(of: entry, with: matched)
    func draft(_ body: Value) -> Draft {
      var text = contract(["json": body])
      var findings = check(text, blaming: location).findings
      // No one body is just what each of several operations selects.
      if !overlap.isEmpty, findings.contains(where: { $0.isError || $0.code == .unselectedField }) {
        text = contract(["fill": body[.data], "errors": body[.errors]])
        findings = check(text, blaming: location).findings
      }
      guard !findings.hasErrors else { return failed(Array(findings.filter(\.isError).prefix(3))) }
      return .text(overlap.comment + text, overlap)
    }
    guard let provider else {
      func sample(_ choice: Bool?) -> Draft {
        do {
          return draft(
            Value(object: ["data": try Filler.example(for: operation, samples: project.samples, choice: choice)]))
        } catch {
          return failed([Finding(error).placed(at: location)])
        }
      }
      // The fullest body is the most useful, but some conditional keys rule each other out.
      let fullest = sample(nil)
      guard case .failed = fullest else { return fullest }
      return [true, false].lazy.map(sample).first { if case .text = $0 { true } else { false } } ?? fullest
    }
    let request = Provider.Request(operation, variables: pinned)
    if let objection = provider.objection(to: request) {
      if case .noValues = objection { return .skipped("\(objection); pass --variables") }
      return .skipped(objection.description)
    }
    let (reply, findings) = provider.send(request, blaming: location)
    guard let reply, !findings.hasErrors else { return failed(findings.errors) }
    return draft(reply)
  }

  /// What `verify` would report for the text, and the operations that it would check the text against.
  private func check(_ text: String, blaming location: Location) -> (findings: [Finding], matched: [AppOperation]) {
    let file = ContractFile(Source(bytes: Array(text.utf8), blaming: location), catalog: project.catalog)
    let router = Router(file.contracts)
    let checked = router.contracts.indices.map { CheckedContract(at: $0, in: router, project: project) }
    return (file.allFaults + checked.flatMap(\.findings), checked.flatMap(\.targets).compactMap(\.app))
  }
}
