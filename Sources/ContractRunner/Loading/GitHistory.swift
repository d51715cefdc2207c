import Foundation
import GraphQLContracts
import GraphQLSyntax

/// Reads files as they were at a git reference. It runs `git` directly, with no shell.
struct GitHistory {
  let reference: String

  /// The schema's files at the reference. A schema that comes from a URL has no history, but its lock has.
  func schema(_ sources: [String], lockPath: String?) throws -> [SchemaLoader.Input] {
    guard !reference.isEmpty, !reference.hasPrefix("-") else {
      throw fault("git: needs a reference, as in git:origin/main")
    }
    var paths = sources.map(SchemaLoader.locate)
    if sources.contains(where: Configuration.isURL) {
      guard let lockPath else { throw fault("git:\(reference) needs a schema that is kept in files") }
      paths = [lockPath]
    }
    return try paths.flatMap(inputs)
  }

  private func inputs(at path: String) throws -> [SchemaLoader.Input] {
    let parts = path.split(separator: "/", omittingEmptySubsequences: false).map(String.init)
    let fixed = parts.prefix { !FileScanner.isGlob($0) || Files.exists(path) }
    let real = URL(fileURLWithPath: fixed.isEmpty ? "." : fixed.joined(separator: "/")).resolvingSymlinksInPath().path
    let isFile = !Files.isFolder(real)
    let folder = isFile ? FilePath.folder(of: real) : real
    let commit = try commit(in: folder)
    let listing = try git(
      ["ls-tree", "-r", "-z", "--name-only", commit, "--", isFile ? FilePath.name(of: real) : "."], in: folder)
    var names = (listing ?? []).split(separator: 0).map(\.text)
    if !isFile {
      let pattern = parts.dropFirst(fixed.count).joined(separator: "/")
      let flags = pattern.contains("**") ? 0 : FNM_PATHNAME
      names.removeAll {
        !pattern.isEmpty && fnmatch(pattern.replacingOccurrences(of: "**/", with: "*"), $0, flags) != 0
      }
      let sdl = names.filter { FileScanner.graphQLSuffixes.contains(FilePath.suffix(of: $0)) }
      names = sdl.isEmpty ? names.filter { FilePath.suffix(of: $0) == "json" } : sdl
    }
    guard !names.isEmpty else { throw fault("\(path) doesn't exist at \(reference)") }
    return try names.map { name in
      let shown = "\(reference):\(FilePath.shortened(FilePath.join(folder, name)))"
      guard let bytes = try git(["cat-file", "blob", "\(commit):./\(name)"], in: folder) else {
        throw fault("git can't read \(shown)")
      }
      guard bytes.count <= Limits.fileBytes else { throw Limits.tooLarge(shown, at: nil) }
      return SchemaLoader.Input(try TextFile.decode(bytes, path: shown), isNamed: isFile)
    }
  }

  private func commit(in folder: String) throws -> String {
    if let commit = try git(["rev-parse", "--verify", "--quiet", "\(reference)^{commit}"], in: folder) {
      return commit.text.trimmed
    }
    switch try git(["rev-parse", "--is-shallow-repository"], in: folder)?.text.trimmed {
    case nil:
      throw fault(
        "git:\(reference) needs a git repository, but \(FilePath.shortened(folder)) isn't in one that git will read")
    case "true":
      throw fault(
        "\(reference) isn't in this shallow clone; run `git fetch --unshallow`, or fetch that branch "
          + "(in GitHub Actions, set fetch-depth: 0)")
    default: throw fault("git has no commit named \(reference)")
    }
  }

  /// The command's output, or nil if it failed.
  private func git(_ arguments: [String], in folder: String) throws -> [UInt8]? {
    let folders = (ProcessInfo.processInfo.environment["PATH"] ?? "/usr/bin").split(separator: ":")
    guard let program = folders.map({ "\($0)/git" }).first(where: FileManager.default.isExecutableFile) else {
      throw fault("git:\(reference) needs git, which isn't on the PATH")
    }
    let (process, output) = (Process(), Pipe())
    process.executableURL = URL(fileURLWithPath: program)
    process.arguments = ["--literal-pathspecs", "-C", folder] + arguments
    (process.standardInput, process.standardOutput, process.standardError) = (
      FileHandle.nullDevice, output, FileHandle.nullDevice
    )
    try process.run()
    let bytes = Array(output.fileHandleForReading.readDataToEndOfFile())
    process.waitUntilExit()
    return process.terminationStatus == 0 ? bytes : nil
  }

  private func fault(_ message: String) -> Finding { Finding(.unusableSchema, message, at: nil) }
}
