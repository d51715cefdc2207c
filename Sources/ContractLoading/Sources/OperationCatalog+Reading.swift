import ContractBase
import ContractCore
import ContractFiles
import ContractThreads
import GraphQLSyntax

extension OperationCatalog {
  /// With a `cache`, projects that have the same files parse them once.
  package convenience init(
    _ entries: [FileScanner.Entry], sources: [SourceLibrary.File] = [], cache: LoadCache = LoadCache()
  ) {
    let parsed = cache.operationFiles.value(for: entries.map(\.status), tag: entries.map(\.path)) {
      entries.concurrentMap { $0.isJSON ? OperationFile(manifest: $0.path) : OperationFile(path: $0.path) }
    }
    let files = zip(parsed, entries).filter { parsed, entry in !parsed.isTypeSystem || entry.isNamed }
    // A manifest comes last, since it repeats what is written elsewhere.
    let loaded = files.filter { !$1.isJSON } + sources.map { ($0.operations, $0.entry) } + files.filter { $1.isJSON }
    let fragments = SharedFragments(Self.addingImports(to: loaded.map(\.0)))
    self.init(loaded.concurrentMap { File($0, identity: $1.status.identity, fragments: fragments) }, fragments)
  }

  /// The files, and after them each other file that one imports.
  private static func addingImports(to files: [OperationFile]) -> [OperationFile] {
    guard files.contains(where: { !$0.imports.isEmpty }) else { return files }
    var files = files
    var known = Set(files.compactMap { Files.status($0.path)?.identity })
    var next = 0
    while next < files.count {
      for path in files[next].imports where Files.status(path).map({ known.insert($0.identity).inserted }) == true {
        files.append(OperationFile(path: path))
      }
      next += 1
    }
    return files
  }
}

extension OperationFile {
  /// Reads a `.graphql` file.
  package init(path: String) {
    var text: [UInt8]?
    do {
      let source = try TextFile.read(path)
      text = source.bytes
      let document = try TextFile.parsing(source) { try Parser.parse($0, allowingEmpty: true, allowingOlderSDL: true) }
      let imports = Self.imports(in: source.bytes).map { FilePath.join(FilePath.folder(of: path), $0) }
      self = OperationFile(path: path, document: document, imports: imports)
    } catch {
      self = OperationFile(path: path, fault: Finding(error).placed(at: .line(1, of: path)), text: text)
    }
  }

  private static func imports(in bytes: [UInt8]) -> [String] {
    var paths: [String] = []
    var from = 0
    while let hash = bytes.offset(of: Array("#".utf8), from: from) {
      let line = bytes[(hash + 1)...].prefix { !$0.isLineBreak }
      from = line.endIndex
      guard line.drop(while: \.isBlank).starts(with: "import".utf8) else { continue }
      let parts = line.split(omittingEmptySubsequences: false) { $0 == "\"" || $0 == "'" }
      if parts.count >= 3 { paths.append(parts[1].text) }
    }
    return paths
  }
}
