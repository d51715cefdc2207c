import ContractBase
import ContractCore
import ContractFiles
import ContractLoading
import ContractRunner
import GraphQLSyntax
import GraphQLTypes

/// Which projects a folder holds: one for each schema that anything uses.
struct ProjectPlan {
  private let survey: ProjectSurvey
  private var candidates: [SchemaCandidate] = []
  /// Apollo's configurations whose schema isn't there, and for which no other was found.
  private var stranded: [ApolloConfiguration] = []
  /// Folders of operations for schemas that get no project.
  private var foreignOperations: [String] = []
  /// What the user should know of the choices.
  private(set) var remarks: [String] = []

  /// `schema` is the one that the user names, if any.
  init(_ survey: ProjectSurvey, schema: [String]) throws {
    self.survey = survey
    let apollo = try survey.apolloConfigurations.map(ApolloConfiguration.init)
    if schema.isEmpty {
      for configuration in apollo { add(configuration) }
    } else {
      let files = try SchemaLoader.layout(of: schema).parts.compactMap(\.file)
      candidates = [SchemaCandidate(patterns: schema.map(SchemaLoader.locate), files: files)]
      // With several schemas, the others' operations aren't this one's.
      let own = apollo.filter { !$0.schema.files.identities.isDisjoint(with: files.identities) }
      candidates[0].apollo = own.isEmpty ? apollo : own
    }
    let claimed = candidates.flatMap(\.files).identities
    let unclaimed = schema.isEmpty ? survey.schemaFiles.filter { !claimed.contains($0.status.identity) } : []
    let named = apollo.flatMap(\.operations.files).identities
    let files = survey.operationFiles.filter { !named.contains($0.status.identity) }
    let catalog =
      candidates.count + unclaimed.count > 1
      ? OperationCatalog(files, sources: SourceLibrary(survey.swiftFiles, in: survey.folder, readsReplies: false).files)
      : .empty
    let free = SchemaCandidate.all(among: unclaimed, for: catalog.operations.map(\.operation))
    candidates += free
    stranded = stranded.filter { !adopt($0, among: candidates.indices.suffix(free.count)) }
    assign(files, readAs: catalog)
    settle()
  }

  private mutating func add(_ apollo: ApolloConfiguration) {
    guard !apollo.lacksSchema else { return stranded.append(apollo) }
    if !candidates.contains(where: { $0.files.identities == apollo.schema.files.identities }) {
      candidates.append(SchemaCandidate(patterns: apollo.schema.patterns, files: apollo.schema.files))
    }
    for index in candidates.indices where candidates[index].files.identities == apollo.schema.files.identities {
      candidates[index].apollo.append(apollo)
    }
  }

  /// Gives a configuration whose schema is absent another that takes most of its operations, if there is one.
  private mutating func adopt(_ apollo: ApolloConfiguration, among free: Range<Int>) -> Bool {
    let operations = OperationCatalog(apollo.operations.files).operations.map(\.operation)
    func known(_ index: Int) -> Int {
      candidates[index].schema.map { schema in
        operations.count { !OperationValidator(schema: schema).validate($0).hasErrors }
      } ?? 0
    }
    guard let index = free.best(by: known).first, known(index) * 2 > operations.count else { return false }
    candidates[index].apollo.append(apollo)
    remarks +=
      apollo.downloadAdvice + [
        "\(candidates[index].patterns[0]) takes its operations, so it stands in for that schema."
      ]
    return true
  }

  /// Gives each file of operations to the schema that it is likeliest to be for.
  private mutating func assign(_ files: [FileScanner.Entry], readAs catalog: OperationCatalog) {
    guard !candidates.isEmpty else { return }
    guard candidates.count > 1 else {
      if candidates[0].takesOtherOperations { candidates[0].operationFiles = ownFiles(among: files) }
      return
    }
    let entries = Dictionary(files.map { ($0.status.identity, $0) }) { first, _ in first }
    let isCopy = candidates.indices.map { index in candidates[..<index].contains(where: candidates[index].resembles) }
    for file in catalog.files {
      let operations = file.operations.filter { $0.role == .app }.map(\.operation)
      let index = candidates.indices.best {
        rank(of: candidates[$0], isCopy: isCopy[$0], for: operations, at: file.path)
      }[0]
      if let entry = entries[file.identity] {
        if candidates[index].takesOtherOperations { candidates[index].operationFiles.append(entry) }
      } else if let schema = candidates[index].schema,
        operations.contains(where: { !$0.isIntrospection && $0.rootsKnown(to: schema) > 0 })
      {
        candidates[index].hasSwiftOperations = true
      }
    }
  }

  /// Where the one schema has operations beside it, those that lie with another schema aren't its own.
  private mutating func ownFiles(among files: [FileScanner.Entry]) -> [FileScanner.Entry] {
    let own = candidates[0].files.map(\.path)
    let others = survey.schemaFiles.map(\.path).filter { !own.contains($0) }
    guard let home = Configuration.territory(of: own, among: others),
      files.contains(where: { PathPatterns.holds(home, $0.path) })
    else { return files }
    foreignOperations = others.compactMap { Configuration.territory(of: [$0], among: own) }
    return files.filter { file in !foreignOperations.contains { PathPatterns.holds($0, file.path) } }
  }

  /// How well operations fit comes last, or a stale copy of the schema would take those that the new one has broken.
  private func rank(of candidate: SchemaCandidate, isCopy: Bool, for operations: [ResolvedOperation], at path: String)
    -> Rank
  {
    guard let schema = candidate.schema else { return [0] }
    let folder = PathPatterns.commonFolder(of: candidate.files.map(\.path))
    let nearness = FilePath.nearness(of: folder, to: path)
    let validator = OperationValidator(schema: schema)
    return [
      PathPatterns.holds(folder, path) ? nearness : 0, operations.contains { $0.rootsKnown(to: schema) > 0 }.score,
      nearness, (!isCopy).score,
      -operations.count { validator.validate($0).hasErrors },
    ]
  }

  private mutating func settle() {
    var used = candidates.filter(\.isUsed)
    if !used.allSatisfy(\.isTestMaterial) {
      foreignOperations = used.filter(\.isTestMaterial).flatMap(\.operationFiles).map { FilePath.folder(of: $0.path) }
      used.removeAll(where: \.isTestMaterial)
    }
    candidates = used.isEmpty ? Array(candidates.prefix(1)) : used
    let taken = candidates.flatMap(\.files).identities
    if case let others = survey.schemaFiles.filter({ !taken.contains($0.status.identity) }), !others.isEmpty,
      !candidates.isEmpty
    {
      remarks.append("Passed over other schemas: \(listed(others.map(\.path), "and")).")
    }
    for apollo in candidates.flatMap(\.apollo) where !apollo.operations.unmatched.isEmpty {
      remarks.append(
        "Left out \(listed(apollo.operations.unmatched, "and")), of \(apollo.path), which no file matches.")
    }
    for apollo in candidates.flatMap(\.apollo) {
      remarks += (apollo.schema.ignored + apollo.operations.ignored).map {
        "Apollo leaves nothing out for \($0), of \(apollo.path), so those files are checked too."
      }
    }
    remarks += stranded.flatMap(\.downloadAdvice)
  }

  /// Why there is no project.
  func absenceOfSchema() -> any Error {
    if stranded.isEmpty, !survey.schemaFiles.isEmpty {
      let files = survey.schemaFiles.filter(\.isGraphQL)
      do {
        _ = try SchemaLoader.usable(
          SchemaLoader.read((files.isEmpty ? survey.schemaFiles : files).map(SchemaLoader.Part.file)))
      } catch { return error }
    }
    if stranded.isEmpty, let model = survey.modelFiles.first {
      return Finding(.unusableSchema, SchemaLoader.amplifyAdvice, at: .line(1, of: model))
    }
    let found = survey.operationFiles.isEmpty ? "this is an app's folder" : "operations were found"
    return Finding(
      .unusableSchema,
      "\(found), but no schema; pass --schema, or save one with `contracts schema URL > schema.graphql`", at: nil)
  }

  /// The projects' settings, on top of `base`. With several, each has a name.
  func configurations(from base: Configuration) -> [Configuration] {
    var names = DistinctNames()
    return candidates.map { candidate in
      let name = names.name(candidate.name, in: "").split(separator: " #").joined(separator: "-")
      var project = base.project(named: candidates.count > 1 ? name : nil)
      project.schema = candidate.patterns
      project.operations = operationPatterns(of: candidate)
      if !candidate.apollo.isEmpty { project.conventions.client = .apolloIOS }
      guard !survey.swiftFiles.isEmpty else { return project }
      let fenced = survey.foreignFolders + stranded.map(\.folder).filter { $0 != survey.folder }
      project.sources = PathPatterns.fencing(
        [PathPatterns.below(survey.folder, like: survey.swiftFiles)], of: .sources, off: fenced)
      return project
    }
  }

  private func operationPatterns(of candidate: SchemaCandidate) -> [String] {
    let searches = candidate.apollo.map(\.operations)
    let wanted = searches.flatMap(\.files)
    var seen: Set<String> = []
    // What one configuration leaves out, another may want.
    let patterns = searches.flatMap(\.patterns).filter { pattern in
      seen.insert(pattern).inserted && !wanted.contains { (try? Exclusions(in: [pattern]))?.covers($0.path) == true }
    }
    let files = candidate.operationFiles
    if survey.operationFiles.isEmpty, searches.isEmpty, candidates.count == 1, !survey.swiftFiles.isEmpty,
      !candidate.patterns.contains(where: Glob.isPattern)
    {
      // So that the app's first such file is checked too.
      let others = survey.schemaFiles.filter { !candidate.files.identities.contains($0.status.identity) }
      return PathPatterns.fencing(
        [FilePath.join(survey.folder, Configuration.anyOperations)], of: .operations,
        off: survey.foreignFolders + others.map(\.path) + survey.modelFiles)
    }
    guard !files.isEmpty else { return patterns }
    let own = (files + wanted).identities
    let others = candidates.flatMap { $0.operationFiles + $0.apollo.flatMap(\.operations.files) }.filter {
      !own.contains($0.status.identity)
    }
    let home = Configuration.territory(
      of: candidate.patterns, among: candidates.filter { $0.patterns != candidate.patterns }.flatMap(\.patterns))
    let widest = home.flatMap { home in files.allSatisfy { PathPatterns.holds(home, $0.path) } ? home : nil }
    let common = candidates.count > 1 ? widest ?? PathPatterns.commonFolder(of: files.map(\.path)) : survey.folder
    let folders =
      others.contains { PathPatterns.holds(common, $0.path) }
      ? PathPatterns.outermost(files.map { FilePath.folder(of: $0.path) }) : [common]
    let fenced =
      survey.foreignFolders + PathPatterns.outermost(foreignOperations)
      + stranded.flatMap(\.operations.files).map(\.path)
    return patterns
      + PathPatterns.fencing(folders.map { PathPatterns.below($0, like: files) }, of: .operations, off: fenced)
  }
}

extension ResolvedOperation {
  /// Such an operation fits every schema.
  fileprivate var isIntrospection: Bool { rootFields.allSatisfy(\.name.isReserved) }
}
