import ContractBase
import ContractCore
import ContractFiles
import ContractLoading
import ContractThreads
import GraphQLSyntax

/// Finds the models of each of a project's operations, generated or written by hand.
struct ModelSurvey {
  struct Entry: Sendable {
    let app: AppOperation
    var ties: [ModelTies.Tie] = []
    /// The documents that are generated from it.
    var copies: [AppOperation] = []
    /// Those about its generated code as a whole.
    var findings: [Finding] = []
  }

  let project: Project
  let decodings: Decodings
  private(set) var entries: [Entry]
  /// Errors for the comments that tie no model.
  private(set) var findings: [Finding] = []
  /// Whether any project that shares the file may have an operation of that name.
  private let knownElsewhere: (Name) -> Bool

  init(of workspace: Workspace, by decodings: Decodings, knownElsewhere: @escaping (Name) -> Bool) {
    self.knownElsewhere = knownElsewhere
    let project = workspace.project
    self.project = project
    self.decodings = decodings
    let generated = GeneratedCode(in: decodings.code)
    let copies = Dictionary(
      grouping: project.catalog.files.flatMap(\.operations).filter { $0.role == .copy }, by: \.operation.name)
    entries = project.catalog.operations.filter { !$0.operation.isLocal }.flatMap(project.catalog.family).concurrentMap
    { app in
      Self.entry(for: app, copies: copies[app.operation.name] ?? [], generated: generated, in: project, by: decodings)
    }
    tieHandWrittenModels(comments: workspace.modelComments)
    guard entries.contains(where: { $0.ties.first?.reason == .generated }) else { return }
    let recordings = workspace.configuration.recordingFolder()
    for index in entries.indices where entries[index].ties.isEmpty && !entries[index].app.isSentAsWritten {
      let operation = entries[index].app.operation
      guard let name = operation.name, copies[name] == nil, generated.operations[name] == nil,
        !FilePath.folder(recordings, holds: operation.definition.location.path)
      else { continue }
      let message = "\(name) has no generated code in `sources`, though other operations have"
      entries[index].findings = [.stale(message, at: operation.definition.location).naming(name)]
    }
  }

  func model(for tie: ModelTies.Tie) -> OperationModels.Model {
    let site = tie.candidate.written.site
    let use = decodings.code.syntax(at: site).tokens.location(at: site.position)
    let core = tie.candidate.core
    return OperationModels.Model(
      name: core.map(decodings.title) ?? tie.candidate.written.type.description, location: core?.location ?? use,
      reason: tie.reason.rawValue, use: tie.reason == .use ? use : nil)
  }

  // MARK: Generated code

  private static func entry(
    for app: AppOperation, copies: [AppOperation], generated: GeneratedCode, in project: Project,
    by decodings: Decodings
  ) -> Entry {
    var entry = Entry(app: app)
    guard let name = app.operation.name else { return entry }
    // Where several targets have an operation of one name, each copy is the nearest one's.
    let namesakes = project.catalog.named(name)
    func isOwn(_ location: Location) -> Bool {
      namesakes.best { FilePath.nearness(of: $0.operation.definition.location.path, to: location.path) }.contains {
        $0 === app
      }
    }
    let own = copies.filter { isOwn($0.operation.definition.location) }
    entry.copies = own
    for copy in own where !app.text.isGenerated {
      let differences = namesakes.map { DocumentComparison.findings(of: copy.operation, against: $0.operation) }
      if !differences.contains(where: \.isEmpty) {
        entry.findings += DocumentComparison.findings(of: copy.operation, against: app.operation)
      }
    }
    for operation in generated.operations[name] ?? [] where isOwn(operation.type.location) {
      // What is sent is the generated document, if there is one.
      let sent = ([app] + own).first { $0.operation.definition.location.path == operation.type.location.path }
      // Another project's code may have an operation of the same name.
      guard sent != nil || decodings.code.syntax(at: operation.type.site).hasNoDocument(operation.type) else {
        continue
      }
      let maker = CandidateMaker(app: sent ?? app, project: project, decodings: decodings)
      guard let candidate = maker.candidates(operation.data.written, at: [.data]).first else { continue }
      entry.ties.append(ModelTies.Tie(candidate: candidate, reason: .generated))
      guard sent == nil else { continue }
      let agreement = candidate.agreement
      if !candidate.reading.unreadFields.isEmpty || agreement.missingOptional > 0 {
        let message = "the generated \(name) doesn't have the fields of \(app.operation.definition.location.path)"
        entry.findings.append(.stale(message, at: operation.type.location).naming(name))
      }
    }
    return entry
  }

  // MARK: Models that are written by hand

  private mutating func tieHandWrittenModels(comments: [ModelComment]) {
    let open = entries.indices.filter { entries[$0].ties.isEmpty && !entries[$0].app.text.isApollos }
    let code = decodings.code
    var commented: [String: [TypeDeclaration]] = [:]
    for comment in comments {
      if let type = commentedType(comment) { commented[comment.operation.name.description, default: []].append(type) }
    }
    let sites = project.catalog.files.flatMap(\.operations).filter { !$0.text.isApollos && !$0.text.isTest }
      .concurrentMap { code.site(of: $0.operation.definition.location) }.compactMap { $0 }
    let ties = ModelTies(
      of: open.map { CandidateMaker(app: entries[$0].app, project: project, decodings: decodings) },
      commented: open.map { commented[entries[$0].app.operation.title] ?? [] },
      copies: open.map {
        entries[$0].copies.filter { !$0.text.isApollos }.compactMap { code.site(of: $0.operation.definition.location) }
      },
      documents: Dictionary(grouping: sites, by: \.file).mapValues { Set($0.map(\.position)).sorted() },
      shapes: ShapeIndex(decodings))
    for (index, found) in zip(open, ties.ties) {
      // Of a document's several texts, each may have a model of its own.
      let fitting =
        entries[index].app.text.way == nil ? [] : found.filter { $0.candidate.agreement.missingRequired == 0 }
      entries[index].ties = fitting.isEmpty ? found : fitting
    }
  }

  private mutating func commentedType(_ comment: ModelComment) -> TypeDeclaration? {
    guard let site = decodings.code.site(of: comment.keyword),
      let type = decodings.code.syntax(at: site).types.first(where: { $0.site == site })
    else { return nil }
    let name = comment.operation.name
    let app = project.catalog.operations.first { name.isSpelled($0.operation.title) }
    let isModel = type.kind == .typealias || decodings.steps(of: type) != nil
    if isModel, app != nil { return type }
    guard !comment.coversReply, !isModel || !knownElsewhere(name) else { return nil }
    let finding =
      isModel
      ? Finding(
        .unknownOperation, "the app has no operation named \(name)\(project.catalog.hint(forOperation: name))",
        at: comment.operation.location
      ).naming(name)
      : Finding(
        .unreadSource,
        "this comment has no effect, since \(type.name) isn't Decodable and holds no reply; move it, or remove it",
        at: comment.operation.location)
    findings.append(finding)
    return nil
  }
}

extension FileSyntax {
  /// As when only the hashes of persisted queries are generated.
  fileprivate func hasNoDocument(_ type: TypeDeclaration) -> Bool {
    !positions(of: Name("definition")).contains(where: type.statement.range.contains)
  }
}
