import ContractBase
import ContractCore
import ContractFiles
import ContractLoading
import GraphQLSyntax

/// The Swift that reads one project's replies, checked.
package struct ProjectModels: Sendable {
  private var cases: [ModelCase] = []
  /// Errors for the comments that tie no model.
  package private(set) var findings: [Finding] = []
  /// The types that take anything, since they aren't understood.
  package private(set) var unreadTypes: [String] = []
  /// The types of the schema that list no value to compare the app's enums with.
  package private(set) var emptyTypes: Set<Name> = []
  package private(set) var mockCount = 0
  /// To free all that was read takes as long as some stages of a run, so that is left to the end.
  private var decodings: Decodings?
  private var byOperation: [ObjectIdentifier: OperationModels] = [:]

  package init() {}

  /// One for each workspace. Projects that have the same sources read them once.
  package static func of(_ workspaces: [Workspace]) -> [ProjectModels] {
    var shared: [ObjectIdentifier: Decodings] = [:]
    let surveys = workspaces.map { workspace -> ModelSurvey? in
      guard let sources = workspace.swiftSources else { return nil }
      let key = ObjectIdentifier(sources)
      let decodings = shared[key] ?? Decodings(AppCode(sources, in: workspace.configuration.folder))
      shared[key] = decodings
      return ModelSurvey(of: workspace, by: decodings) { name in
        workspaces.count < workspace.configuration.allLocks.count
          || workspaces.contains { other in
            !other.project.catalog.named(name).isEmpty
              || other.project.catalog.operations.contains { name.isSpelled($0.operation.title) }
          }
      }
    }
    // One type may read the replies of several services.
    var set: Set<ModelProperty> = []
    for survey in surveys {
      for entry in survey?.entries ?? [] { for tie in entry.ties { set.formUnion(tie.candidate.reading.set) } }
    }
    return surveys.map { survey in survey.map { ProjectModels($0, set: set) } ?? ProjectModels() }
  }

  private init(_ survey: ModelSurvey, set: Set<ModelProperty>) {
    decodings = survey.decodings
    findings = survey.findings
    mockCount = GeneratedCode.mockCount(in: survey.decodings.code)
    var builder = ModelCaseBuilder()
    var unread: Set<String> = []
    for entry in survey.entries {
      var result = OperationModels(findings: entry.findings)
      result.candidates = entry.ties.map(\.candidate)
      result.staleCopies = entry.findings.isEmpty ? [] : entry.copies
      for tie in entry.ties {
        let reading = tie.candidate.reading
        let model = survey.model(for: tie)
        result.unreadFields =
          result.models.isEmpty ? reading.unreadFields : result.unreadFields.filter(reading.unreadFields.contains)
        result.models.append(model)
        result.risks.append(reading.risks)
        result.mayHaveOtherReaders = result.mayHaveOtherReaders || !tie.isSoleReader
        unread.formUnion(reading.unreadTypes)
        emptyTypes.formUnion(reading.emptyTypes)
        if tie.reason == .generated {
          result.findings += reading.faults.map(\.finding.ofGeneratedCode).distinct
        } else {
          builder.add(reading, of: entry.app, by: model.name, set: set)
        }
      }
      byOperation[ObjectIdentifier(entry.app.operation)] = result
    }
    unreadTypes = unread.sorted()
    cases = builder.cases(titled: survey.decodings.title, under: survey.project.rules)
  }

  /// Those that lie in a chosen file, or read an operation that does.
  package func cases(chosenBy choice: Choice) -> [ModelCase] {
    cases.filter { model in
      model.operationFiles.contains(where: choice.includes)
        || choice.includes(Files.status(model.location.path)?.identity)
    }
  }

  /// Nil for an operation that the app doesn't send, and in a project that has no sources.
  package subscript(operation: ResolvedOperation) -> OperationModels? { byOperation[ObjectIdentifier(operation)] }

  /// The operation's models, as a release's lock keeps them.
  package func stored(of operation: ResolvedOperation) -> [Value] {
    guard let decodings else { return [] }
    return self[operation]?.candidates.map { ModelWriter.value(for: $0, of: operation, in: .code(decodings)) } ?? []
  }
}
