import ContractBase
import ContractCore
import ContractFiles

extension ContractFile {
  /// A selector may spread the fragments of `catalog`. Unless `choice` is all, it picks among the included files.
  /// Unless it is read `inFull` or is on a cycle, no include is repeated.
  init(path: String, catalog: OperationCatalog, settings: Settings, choice: Choice, inFull: Bool = true) {
    self = ContractFileReader(path, catalog: catalog, settings: settings, origin: .file, choice: choice)
      .read(inFull: inFull)
  }

  package init(
    _ source: Source, catalog: OperationCatalog, settings: Settings = .detached,
    origin: Contract.Origin = .file
  ) {
    self = ContractFileReader(source.path, catalog: catalog, settings: settings, origin: origin, choice: .all)
      .read(source, inFull: true)
  }
}

/// Walks a contract file and all that it includes, and gathers them in a `ContractFile`.
private struct ContractFileReader {
  /// The includes that lead to the file that is being read.
  private struct Chain {
    var files: [(path: String, identity: Files.Identity?)] = []
    /// Whether any file on the way is chosen, and with it all that it includes.
    var isChosen: Bool
  }

  private let catalog: OperationCatalog
  private let settings: Settings
  private let origin: Contract.Origin
  private let choice: Choice
  private var file: ContractFile
  private var hasChosenFault = false
  private var includes = IncludeCounter()

  init(_ path: String, catalog: OperationCatalog, settings: Settings, origin: Contract.Origin, choice: Choice) {
    self.catalog = catalog
    self.settings = settings
    self.origin = origin
    self.choice = choice
    file = ContractFile(path: path)
  }

  /// Files that include each other twice multiply, so a first walk counts the includes and repeats none.
  func read(_ source: Source? = nil, inFull: Bool) -> ContractFile {
    var walk = walked(from: source, repeatingIncludes: false)
    if walk.file.links.omitsRepeats, inFull || walk.file.links.hasCycle, !walk.includes.isOverLimit {
      walk = walked(from: source, repeatingIncludes: true)
    }
    if !walk.hasChosenFault { walk.file.faults = [] }
    return walk.file
  }

  private func walked(from source: Source?, repeatingIncludes: Bool) -> ContractFileReader {
    var walk = self
    walk.includes.allowsRepeats = repeatingIncludes
    let chain = Chain(isChosen: choice.isAll)
    if let source {
      do { try walk.add(source, chain: chain) } catch { walk.report(Finding(error), on: chain) }
    } else {
      walk.addFile(file.path, blaming: nil, chain: chain)
    }
    return walk
  }

  private mutating func report(_ finding: Finding, on chain: Chain) {
    file.faults.append(finding.about(.file))
    hasChosenFault = hasChosenFault || chain.isChosen
  }

  @discardableResult
  private mutating func reference(_ path: String) -> Files.Identity? {
    guard let identity = Files.status(path)?.identity else { return nil }
    file.links.references.insert(identity)
    return identity
  }

  // MARK: One file

  private mutating func addFile(_ path: String, blaming place: Location?, chain: Chain) {
    do {
      try add(settings.reader.text(path), chain: chain)
    } catch {
      report(Finding(error).placed(at: place ?? .line(1, of: path)), on: chain)
      if let bytes = try? settings.reader.bytes(path) {
        file.unloadedTexts.append((try? TextFile.decode(bytes, path: path))?.bytes ?? bytes)
      }
    }
  }

  private mutating func add(_ source: Source, chain: Chain) throws {
    let documents =
      FilePath.suffix(of: source.path) == "json"
      ? [try JSONParser.parse(source).root]
      : try YAMLParser.parse(source, withOlderBooleans: settings.dialect.hasOlderBooleans)
    let parser = ContractParser(
      source: source, catalog: catalog, reader: settings.reader, dialect: settings.dialect,
      origin: origin)
    for document in documents {
      guard document.items != nil || document.members != nil || (settings.dialect.isLenient && document.string != nil)
      else {
        let message = "a contract file holds a contract or a list of them, but this is \(document.summary)"
        throw TextFile.disguise(of: source) ?? Finding(.invalidContract, message, at: source[document.span])
      }
      for item in document.items ?? [document] where !ContractParser.holdsOnlyAnchors(item) {
        if let target = item.string {
          try include(Body.locate(target, near: source.path), at: source[item.span], chain: chain)
        } else {
          add(parser.entry(item), writtenAs: item, in: source, isChosen: chain.isChosen)
        }
      }
    }
  }

  private mutating func add(_ entry: ContractFile.Entry, writtenAs item: Value, in source: Source, isChosen: Bool) {
    var entry = entry
    entry.isChosen = isChosen
    if entry.contract == nil {
      let text = item.jsonBytes()
      file.unloadedTexts.append(text)
      for index in entry.faults.indices { entry.faults[index].tie(toUnchecked: text) }
    }
    file.entries.append(entry)
    for body in ContractParser.bodyFiles(of: item) where FileScanner.yamlSuffixes.contains(FilePath.suffix(of: body)) {
      reference(Body.locate(body, near: source.path))
    }
  }

  // MARK: Includes

  private mutating func include(_ path: String, at place: Location, chain: Chain) throws {
    guard origin != .posted else {
      throw Finding(.invalidContract, "a posted contract can't have an include", at: place)
    }
    guard Files.isFolder(path) else { return includeFile(path, at: place, chain: chain) }
    guard !includes.isOverLimit else { return }
    let own = Files.status(place.source.path)?.identity
    let members = try contractFiles(in: path).filter { $0.status.identity != own }
    if members.isEmpty { report(Finding(.missingFile, "\(path) holds no contract files", at: place), on: chain) }
    for member in members { includeFile(member.path, at: place, chain: chain) }
  }

  private mutating func includeFile(_ path: String, at place: Location, chain outer: Chain) {
    let identity = reference(path)
    let chain = Chain(
      files: outer.files + [(place.source.path, Files.status(place.source.path)?.identity)],
      isChosen: outer.isChosen || choice.includes(identity))
    let countBefore = includes.total
    let isRepeat = includes.count(identity)
    if let identity, let start = chain.files.firstIndex(where: { $0.identity == identity }) {
      file.links.hasCycle = true
      let route = (chain.files[start...].map(\.path) + [path]).joined(separator: " includes ")
      report(Finding(.includeCycle, "these files include each other: \(route)", at: place), on: chain)
    } else if chain.files.count > Limits.includeDepth || includes.isOverLimit {
      hasChosenFault = hasChosenFault || chain.isChosen
      guard !file.faults.contains(where: { $0.code == .limitExceeded }) else { return }
      let message = "includes go past the limit of \(Limits.includeDepth) levels or \(Limits.includes) files"
      report(Finding(.limitExceeded, message, at: place), on: chain)
    } else if isRepeat {
      file.links.omitsRepeats = true
    } else {
      addFile(path, blaming: place, chain: chain)
      includes.finish(identity, begunAt: countBefore)
    }
  }

  /// A folder's contract files, but for those that another of them includes or uses as a body.
  private func contractFiles(in folder: String) throws -> [FileScanner.Entry] {
    let entries = try FileScanner.survey([folder], suffixes: FileScanner.yamlSuffixes).entries.filter {
      !settings.dialect.readsOnlyYML || !$0.isUnreadByVoodoo
    }
    let named = entries.flatMap { entry in
      let items = ((try? YAMLParser.parse(settings.reader.text(entry.path))) ?? []).flatMap { $0.items ?? [$0] }
      return (items.compactMap(\.string) + items.flatMap(ContractParser.bodyFiles)).compactMap {
        Files.status(Body.locate($0, near: entry.path))?.identity
      }
    }
    let used = Set(named)
    let standalone = entries.filter { !used.contains($0.status.identity) }
    // Files that only include each other must still be reported.
    return standalone.isEmpty ? entries : standalone
  }
}

/// Counts the includes of a walk as if each were followed, though a file is read only once unless it `allowsRepeats`.
private struct IncludeCounter {
  var allowsRepeats = false
  private(set) var total = 0
  /// For each file that was read, how many includes it came to, its own among them.
  private var sizes: [Files.Identity: Int] = [:]

  var isOverLimit: Bool { total > Limits.includes }

  /// Returns whether it is a repeat to leave out.
  mutating func count(_ file: Files.Identity?) -> Bool {
    let size = file.flatMap { sizes[$0] }
    total += size ?? 1
    return size != nil
  }

  mutating func finish(_ file: Files.Identity?, begunAt start: Int) {
    if let file, !allowsRepeats { sizes[file] = total - start }
  }
}
