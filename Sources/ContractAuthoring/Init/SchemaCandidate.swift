import ContractBase
import ContractCore
import ContractFiles
import ContractLoading
import GraphQLSyntax
import GraphQLTypes

/// A schema that was found, and what has been found to go with it.
struct SchemaCandidate {
  let patterns: [String]
  let files: [FileScanner.Entry]
  /// Nil if it can't be used, which loading the project then says.
  let schema: Schema?
  var apollo: [ApolloConfiguration] = []
  /// Those that no Apollo configuration names.
  var operationFiles: [FileScanner.Entry] = []
  var hasSwiftOperations = false

  private static let plainNames: Set<String> = [
    "schema", "graphql", "graph", "gql", "sources", "src", "main", "resources", "..", ".",
  ]

  init(patterns: [String], files: [FileScanner.Entry]) {
    self.patterns = patterns
    self.files = files
    schema = Self.build(files)?.schema
  }

  private static func build(_ files: [FileScanner.Entry]) -> BuiltSchema? {
    try? SchemaLoader.usable(SchemaLoader.read(files.map(SchemaLoader.Part.file)))
  }

  /// Whether the files only add to a schema that isn't among them.
  static func areOnlyExtensions(_ files: [FileScanner.Entry]) -> Bool {
    build(files)?.tolerableFaults().contains { $0.code == .invalidExtension } ?? true
  }

  /// The schemas that files make up, the likeliest first. `operations` are those that must find a schema among them.
  static func all(among files: [FileScanner.Entry], for operations: [ResolvedOperation]) -> [SchemaCandidate] {
    func bySize(_ groups: [[FileScanner.Entry]]) -> [[FileScanner.Entry]] {
      groups.sorted { $0.reduce(0) { $0 + $1.status.size } > $1.reduce(0) { $0 + $1.status.size } }
    }
    let groups = withExtensions(
      bySize(wholes(among: files.filter(\.isGraphQL), for: operations))
        + bySize(files.filter { !$0.isGraphQL }.map { [$0] }))
    let all = groups.map { SchemaCandidate(patterns: PathPatterns.naming($0), files: $0) }.filter { $0.schema != nil }
    return all.filter { !$0.isAmongTests } + all.filter(\.isAmongTests)
  }

  /// The groups, with each file that only adds to a schema moved to the nearest one that has a type which it extends.
  private static func withExtensions(_ groups: [[FileScanner.Entry]]) -> [[FileScanner.Entry]] {
    guard groups.count > 1 else { return groups }
    let schemas = groups.map { areOnlyExtensions($0) && !definesQuery($0) ? nil : build($0)?.schema }
    var joined = groups
    for (group, schema) in zip(groups.indices, schemas) where schema == nil {
      for file in groups[group] where file.isGraphQL {
        let types = OperationFile(path: file.path).document?.types ?? []
        // A Federation subgraph extends others' entities, and is still a service of its own.
        guard types.allSatisfy({ $0.directives[Name("key")] == nil }) else { continue }
        let extended = types.filter(\.isExtension).map(\.name)
        let bases = groups.indices.filter { base in extended.contains { schemas[base]?[$0] != nil } }
        guard !bases.isEmpty, !definesQuery([file]) else { continue }
        joined[group].removeAll { $0 == file }
        for base in bases.best(by: { FilePath.nearness(of: groups[$0][0].path, to: file.path) }) {
          joined[base].append(file)
        }
      }
    }
    return joined.filter { !$0.isEmpty }
  }

  private static func definesQuery(_ files: [FileScanner.Entry]) -> Bool {
    files.contains { file in
      guard file.isGraphQL, let document = OperationFile(path: file.path).document else { return true }
      return document.schemas.contains { !$0.isExtension }
        || document.types.contains { !$0.isExtension && $0.name == OperationKind.query.defaultRootName }
    }
  }

  /// SDL is one schema if it fits together, unless each part of it is a schema by itself and no operation spans them.
  private static func wholes(among files: [FileScanner.Entry], for operations: [ResolvedOperation]) -> [[FileScanner
    .Entry]]
  {
    guard files.count > 1 else { return files.isEmpty ? [] : [files] }
    let depth = PathPatterns.commonFolder(of: files.map(\.path)).split(separator: "/").count
    let folders = Dictionary(grouping: files) { String($0.path.split(separator: "/")[depth]) }.sorted {
      $0.key < $1.key
    }.map(\.value)
    func parts() -> [[FileScanner.Entry]] { folders.flatMap { wholes(among: $0, for: operations) } }
    // What one file repeats says nothing of how the files belong together.
    func acrossFiles(_ faults: [Finding]) -> [Finding] {
      faults.filter { $0.location?.path != $0.notes.first?.location?.path }
    }
    guard let whole = build(files), case let faults = Set(acrossFiles(whole.tolerableFaults()).map(\.code)),
      !faults.contains(.duplicateField), acrossFiles(whole.conflicts).isEmpty
    else { return parts() }
    guard faults.contains(.duplicateType) else { return [files] }
    let split = withExtensions(parts())
    let validators = split.compactMap { build($0).map { OperationValidator(schema: $0.schema) } }
    // One that lies with one of the parts is that part's, whatever it selects.
    let homes = split.compactMap { part in
      Configuration.territory(of: part.map(\.path), among: split.filter { $0 != part }.flatMap { $0.map(\.path) })
    }
    let isSpanned = operations.contains { operation in
      !homes.contains { PathPatterns.holds($0, operation.definition.location.path) }
        && validators.allSatisfy { $0.validate(operation).hasErrors }
        && !OperationValidator(schema: whole.schema).validate(operation).hasErrors
    }
    return validators.count < split.count || isSpanned ? [files] : split
  }

  private var isAmongTests: Bool { files.allSatisfy { SourceJudge.testFolder(of: $0.path) != nil } }

  /// Whether it and its operations are only the input of some test.
  var isTestMaterial: Bool {
    apollo.isEmpty && !hasSwiftOperations && isAmongTests
      && operationFiles.allSatisfy { SourceJudge.testFolder(of: $0.path) != nil }
  }

  /// Where Apollo's configuration says which operations the app has, others beside them aren't the app's.
  var takesOtherOperations: Bool { apollo.allSatisfy(\.operations.files.isEmpty) }
  var isUsed: Bool { !apollo.isEmpty || !operationFiles.isEmpty || hasSwiftOperations }

  /// Whether the two have most of their root fields in common, as one schema of two dates has.
  func resembles(_ other: SchemaCandidate) -> Bool {
    let roots = [self, other].map { Set($0.schema.flatMap { $0.composite($0.rootName(.query)) }?.memberNames ?? []) }
    return roots[0].intersection(roots[1]).count * 2 > min(roots[0].count, roots[1].count)
  }

  /// A name for its project: its file's, or the nearest folder's that says anything.
  var name: String {
    let names = FilePath.removingSuffix(
      files.count == 1 ? files[0].path : PathPatterns.commonFolder(of: files.map(\.path)) + "/schema"
    ).lowercased().split(separator: "/")
    let name = names.last { !Self.plainNames.contains(String($0)) } ?? "main"
    let plain = name.utf8.map { $0.continuesName ? $0 : UInt8(ascii: "-") }.drop { $0 == "-" }
    return plain.isEmpty ? "main" : plain.text
  }
}
