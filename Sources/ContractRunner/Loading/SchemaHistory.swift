import ContractBase
import ContractFiles
import ContractLoading
import Foundation
import GraphQLTypes

/// Finds the earlier version of a schema that git has, for a project with no lock.
struct SchemaHistory {
  private let current: Schema
  private let sources: [String]
  private let git: Git
  private let head: String

  /// For a clone whose remote doesn't say which branch is the default.
  private static let usualBranches = ["main", "master", "trunk", "develop"]

  /// Nil if the schema isn't kept in a repository that has a commit.
  init?(of current: Schema, at sources: [String]) throws {
    guard !sources.contains(where: SchemaLoader.isURL), let path = sources.inclusions.first.map(SchemaLoader.locate),
      Self.isInRepository(path), let git = try GitHistory.repositories(holding: path).last,
      let head = try? git.line("rev-parse", "--verify", "--quiet", "HEAD^{commit}")
    else { return nil }
    self.current = current
    self.sources = sources
    self.git = git
    self.head = head
  }

  /// Asking git wouldn't tell "no repository" from one that it refuses to read.
  private static func isInRepository(_ path: String) -> Bool {
    let folders = sequence(first: Files.realPath(path)) { $0 == "/" || $0.isEmpty ? nil : FilePath.folder(of: $0) }
    return folders.contains { Files.exists(FilePath.join($0, ".git")) }
      || ProcessInfo.processInfo.environment["GIT_WORK_TREE"] != nil
  }

  /// The schema where the branch left the default branch. On that branch, it is the last commit's if the schema has been
  /// edited since, and else that of the commit before.
  func earlier() throws -> SchemaSource.Older? {
    let branch = (try? git.line("symbolic-ref", "--quiet", "HEAD")).map(Self.name)
    let main = try defaultBranch()
    if main == nil || main?.name != branch {
      let fork = main.flatMap { try? git.run(["merge-base", head] + $0.references).text.trimmed }
      // A detached HEAD that lies on the default branch is that branch, as CI checks it out.
      if let fork, fork != head || branch != nil, let older = try schema(at: fork, named: String(fork.prefix(9))) {
        return older
      }
      if try main == nil || (fork == nil && git.isShallow()) {
        guard try schema(at: head, named: "HEAD") != nil else { return nil }
        throw fault(
          main.map { "this shallow clone lacks the commit where the branch left \($0.name)" }
            ?? "this clone, which may be shallow or of one branch, doesn't say which branch is the default")
      }
    }
    guard let committed = try schema(at: head, named: "HEAD") else { return nil }
    guard committed.schema === current || committed.schema.digest == current.digest else { return committed }
    // A shallow clone hides a commit's parents from all but its own text.
    let header = try git.bytes("cat-file", "commit", head).text.split(separator: "\n", omittingEmptySubsequences: false)
    guard let parent = header.prefix(while: { !$0.isEmpty }).first(where: { $0.hasPrefix("parent ") })?.dropFirst(7)
    else { return nil }
    guard (try? git.line("cat-file", "-e", String(parent))) != nil else {
      throw fault("this shallow clone lacks the commit before HEAD")
    }
    return try schema(at: String(parent), named: "HEAD~1")
  }

  /// The schema as it was in the last commit that changed a file.
  func schema(whenLastChanged path: String) throws -> SchemaSource.Older? {
    let commit = try git.line("log", "-1", "--format=%H", "--", Files.realPath(path))
    return commit.isEmpty ? nil : try schema(at: commit, named: String(commit.prefix(9)))
  }

  /// Its name, and its references here and on the remotes.
  private func defaultBranch() throws -> (name: String, references: [String])? {
    let lines = try git.line("for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes")
    let references = lines.split(separator: "\n").map { $0.split(separator: " ").map(String.init) }
    let declared = references.filter { $0.count > 1 && Self.name(of: $0[0]) == "HEAD" }
      .best { ($0[0] == "refs/remotes/origin/HEAD").score }.map { Self.name(of: $0[1]) }
    let branches = Dictionary(grouping: references.map { $0[0] }, by: Self.name)
    let only = references.count == 1 && references[0][0].hasPrefix("refs/heads/") ? Array(branches.keys) : []
    return (declared + Self.usualBranches + only).lazy.compactMap { name in branches[name].map { (name, $0) } }.first
  }

  private static func name(of reference: String) -> String {
    reference.split(separator: "/").dropFirst(reference.hasPrefix("refs/heads/") ? 2 : 3).joined(separator: "/")
  }

  /// Nil if the commit has none of the schema's files, under today's names or others.
  private func schema(at commit: String, named name: String) throws -> SchemaSource.Older? {
    let tree = CommitTree(try Commit(commit, in: git), named: name)
    var paths = try sources.inclusions.map(SchemaLoader.locate).compactMap { try tree.source(for: $0) }
    let today = try SchemaLoader.layout(of: sources).parts
    if paths.count < sources.inclusions.count { paths += try formerPaths(in: tree, at: commit) }
    guard !paths.isEmpty else { return nil }
    let inputs = try tree.schemaInputs(at: paths + sources.exclusions)
    let isSame = try inputs.map(\.source.bytes) == SchemaLoader.read(today).map(\.source.bytes)
    return isSame
      ? SchemaSource.Older(name: "git:" + name, schema: current, lock: nil)
      : try SchemaSource.Older(name: "git:" + name, inputs: inputs)
  }

  /// The files that are gone since the commit, and that the schema was moved from.
  private func formerPaths(in tree: CommitTree, at commit: String) throws -> [String] {
    let gone = try git.bytes("diff", "--no-renames", "--diff-filter=D", "--name-only", "-z", commit, "--")
      .split(separator: 0).map { FilePath.shortened(FilePath.join(git.folder, $0.text)) }
    return gone.filter { FileScanner.schemaSuffixes.contains(FilePath.suffix(of: $0)) }.filter { path in
      (try? SchemaLoader.build(tree.schemaInputs(at: [path])))?.schema.mayBeEarlier(than: current) == true
    }
  }

  private func fault(_ message: String) -> Finding { Finding(.unusableSchema, message, at: nil) }
}

extension Schema {
  /// Whether `current` has most of its fields.
  func mayBeEarlier(than current: Schema) -> Bool {
    let own = types.filter { !$0.isBuiltIn }
    let kept = own.reduce(0) { count, type in count + type.members.count { current[type.name]?[$0.name] != nil } }
    return kept * 2 > own.reduce(0) { $0 + $1.members.count }
  }
}
