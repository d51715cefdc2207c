import ContractBase
import ContractFiles
import ContractLoading

/// Reads a schema as it was at a git reference.
struct GitHistory {
  let reference: String

  /// The schema's files at the reference. A schema that comes from a URL has no history, but its lock has.
  func schema(_ sources: [String], lockPath: String?) throws -> [SchemaLoader.Input] {
    guard !reference.isEmpty, !reference.hasPrefix("-") else {
      throw fault("git: needs a reference, as in git:origin/main")
    }
    var paths = sources.inclusions.map(SchemaLoader.locate)
    if sources.contains(where: SchemaLoader.isURL) {
      guard let lockPath else { throw fault("git:\(reference) needs a schema that is kept in files") }
      paths = [lockPath]
    }
    var seen: Set<String> = []
    do {
      return try paths.flatMap { path in
        let tree = CommitTree(try commit(for: path), named: reference)
        return try tree.schemaInputs(at: [tree.source(for: path) ?? path] + sources.exclusions)
      }.filter { seen.insert($0.source.path).inserted }
    } catch let failure as Git.Failure {
      throw fault("git:\(reference) can't be read; git says: \(failure.complaint)")
    }
  }

  /// The reference, in the outermost repository that has it.
  private func commit(for path: String) throws -> Commit {
    let repositories = try Self.repositories(holding: path)
    for git in repositories.reversed() {
      if let name = try? git.line("rev-parse", "--verify", "--quiet", "\(reference)^{commit}") {
        return try Commit(name, in: git)
      }
    }
    guard try repositories.last?.isShallow() == true else {
      throw fault("git has no commit named \(reference)")
    }
    throw fault(
      "\(reference) isn't in this shallow clone; run `git fetch --unshallow`, or fetch that branch "
        + "(in GitHub Actions, set fetch-depth: 0)")
  }

  /// The repository that holds the path and, if that is a submodule, those around it up to the user's own.
  static func repositories(holding path: String) throws -> [Git] {
    var folder = Files.realPath(path)
    while !Files.isFolder(folder) { folder = FilePath.folder(of: folder) }
    var repositories = [try repository(at: folder)]
    let here = Files.realPath(".")
    while let inner = repositories.last, !FilePath.folder(inner.folder, holds: here),
      let outer = try? inner.line("rev-parse", "--show-superproject-working-tree"), !outer.isEmpty
    {
      repositories.append(Git(folder: Files.realPath(outer)))
    }
    return repositories
  }

  static func repository(at folder: String) throws -> Git {
    func top(obeyingEnvironment: Bool) throws -> Git {
      let top = try Git(folder: folder, obeysEnvironment: obeyingEnvironment).line("rev-parse", "--show-toplevel")
      return Git(folder: Files.realPath(top), obeysEnvironment: obeyingEnvironment)
    }
    do { return try top(obeyingEnvironment: false) } catch { return try top(obeyingEnvironment: true) }
  }

  private func fault(_ message: String) -> Finding { Finding(.unusableSchema, message, at: nil) }
}

extension CommitTree {
  /// What stands for one of today's paths or patterns in this commit, if it has anything there.
  func source(for path: String) throws -> String? {
    if try holds(path) { return path }
    // A link that the commit lacks may lead to a file that it has.
    if Files.exists(path), case let target = FilePath.shortened(Files.realPath(path)) {
      return try holds(target) ? target : nil
    }
    let matches = try? FileScanner.survey([path], suffixes: FileScanner.schemaSuffixes, in: self).entries
    return matches?.isEmpty == false ? path : nil
  }

  func schemaInputs(at sources: [String]) throws -> [SchemaLoader.Input] {
    let layout = try SchemaLoader.layout(of: sources, in: self)
    if let unread = layout.unread.first { throw Finding(.unusableSchema, unread.message, at: nil) }
    return try SchemaLoader.read(layout.parts, in: self)
  }
}
