import ContractFiles
import GraphQLSyntax

/// A contract file, with the contracts of the files that it includes in their places.
package struct ContractFile: Sendable {
  /// A contract, or what is known of one that is broken.
  package struct Entry: Sendable {
    package var name: String
    package let location: Location
    package let contract: Contract?
    package var faults: [Finding]
    /// Whether it is a case of this run. The others stay, since they take part in routing.
    package var isChosen = true
  }

  /// The way to a file that is being read.
  private struct Chain {
    var files: [(path: String, identity: Files.Identity?)] = []
    /// Whether any file on the way is chosen, and with it all that it includes.
    var isChosen: Bool
  }

  package let path: String
  package private(set) var entries: [Entry] = []
  /// Faults that belong to no single contract. If none of them is in a chosen file, they are left out.
  package var faults: [Finding] { hasChosenFault ? fileFaults : [] }
  /// The text of what couldn't be loaded, which may name body files.
  package private(set) var unloadedTexts: [[UInt8]] = []
  /// The files that it includes or uses as bodies, of those that a scan would otherwise take for contract files.
  private(set) var references: Set<Files.Identity> = []
  private(set) var hasCycle = false
  private var fileFaults: [Finding] = []
  private var hasChosenFault = false
  private var includes = 0
  /// In a first reading, a file is included only once, and this has how many includes it came to.
  private var abridged: [Files.Identity: Int]?
  /// Whether it lacks the contracts that repeated includes would add.
  private(set) var isShortOfRepeats = false
  private let catalog: OperationCatalog
  private var configuration = Configuration.detached
  private var origin = Contract.Origin.file
  private var choice = Choice.all

  /// A selector may spread the fragments of `catalog`. Unless `choice` is all, it picks among the included files.
  /// Unless it is read `inFull` or is on a cycle, no include is repeated.
  init(
    path: String, catalog: OperationCatalog, configuration: Configuration, choice: Choice, inFull: Bool = true
  ) {
    self.path = path
    self.catalog = catalog
    self.configuration = configuration
    self.choice = choice
    read(inFull: inFull) { $0.load(path, includedAt: nil, chain: Chain(isChosen: choice.isAll)) }
  }

  package init(
    _ source: Source, catalog: OperationCatalog, configuration: Configuration = .detached,
    origin: Contract.Origin = .file
  ) {
    self.configuration = configuration
    self.origin = origin
    path = source.path
    self.catalog = catalog
    let chain = Chain(isChosen: true)
    read(inFull: true) { file in
      do { try file.add(source, chain: chain) } catch { file.report(Finding(error), on: chain) }
    }
  }

  /// Files that include each other twice multiply, so the includes are counted before any is repeated.
  private mutating func read(inFull: Bool, _ work: (inout ContractFile) -> Void) {
    var first = self
    first.abridged = [:]
    work(&first)
    let needsRepeats = first.isShortOfRepeats && (inFull || first.hasCycle)
    if needsRepeats, first.includes <= Limits.includes { work(&self) } else { self = first }
  }

  /// The replies that were found in a fixture or in a Swift file.
  init(path: String, found: [Contract], isChosen: Bool) {
    self.path = path
    catalog = .empty
    entries = found.map { Entry(name: $0.name, location: $0.location, contract: $0, faults: [], isChosen: isChosen) }
  }

  mutating func keepEntries(at isKept: (Int) -> Bool) { entries = entries.indices.filter(isKept).map { entries[$0] } }

  /// The files that its contracts send as bodies.
  package func bodyFiles(in configuration: Configuration) -> [Files.Identity] {
    contracts.flatMap { contract in
      (contract.reply?.bodies ?? []).compactMap {
        $0.path(for: contract, in: configuration).flatMap(Files.status)?.identity
      }
    }
  }

  package var contracts: [Contract] { entries.compactMap(\.contract) }
  /// The faults of the file and of its contracts.
  package var allFaults: [Finding] { faults + entries.filter(\.isChosen).flatMap(\.faults) }

  private mutating func report(_ fault: Finding, on chain: Chain) {
    fileFaults.append(fault.about(.file))
    hasChosenFault = hasChosenFault || chain.isChosen
  }

  private mutating func load(_ path: String, includedAt place: Location?, chain: Chain) {
    do {
      try add(configuration.reader.text(path), chain: chain)
    } catch {
      report(Finding(error).placed(at: place ?? .line(1, of: path)), on: chain)
      if let bytes = try? configuration.reader.bytes(path) {
        unloadedTexts.append((try? TextFile.decode(bytes, path: path))?.bytes ?? bytes)
      }
    }
  }

  private mutating func add(_ source: Source, chain: Chain) throws {
    let documents =
      FilePath.suffix(of: source.path) == "json"
      ? [try JSONParser.parse(source).root]
      : try YAMLParser.parse(source, withOlderBooleans: configuration.followsVoodoo)
    let parser = ContractParser(
      source: source, catalog: catalog, reader: configuration.reader, followsVoodoo: configuration.followsVoodoo,
      origin: origin)
    for document in documents {
      guard document.items != nil || document.members != nil || (configuration.followsVoodoo && document.string != nil)
      else {
        let message = "a contract file holds a contract or a list of them, but this is \(document.summary)"
        throw TextFile.disguise(of: source) ?? Finding(.invalidContract, message, at: source[document.span])
      }
      for item in document.items ?? [document] where !ContractParser.holdsOnlyAnchors(item) {
        if let target = item.string {
          try include(Body.locate(target, near: source.path), at: source[item.span], chain: chain)
        } else {
          var entry = parser.entry(item)
          entry.isChosen = chain.isChosen
          if entry.contract == nil {
            let text = item.jsonBytes()
            unloadedTexts.append(text)
            for index in entry.faults.indices { entry.faults[index].tie(toUnchecked: text) }
          }
          add(entry, bodyFiles: ContractParser.bodyFiles(of: item), near: source.path)
        }
      }
    }
  }

  private mutating func add(_ entry: Entry, bodyFiles: [String], near path: String) {
    entries.append(entry)
    for file in bodyFiles where FileScanner.yamlSuffixes.contains(FilePath.suffix(of: file)) {
      reference(Body.locate(file, near: path))
    }
  }

  @discardableResult
  private mutating func reference(_ path: String) -> Files.Identity? {
    guard let identity = Files.status(path)?.identity else { return nil }
    references.insert(identity)
    return identity
  }

  /// A folder's contract files, but for those that another of them includes or uses as a body.
  private func files(in folder: String) throws -> [String] {
    let entries = try FileScanner.survey([folder], suffixes: FileScanner.yamlSuffixes).entries.filter {
      !configuration.followsVoodoo || !$0.isUnreadByVoodoo
    }
    let named = entries.flatMap { entry in
      let items = ((try? YAMLParser.parse(configuration.reader.text(entry.path))) ?? []).flatMap { $0.items ?? [$0] }
      return (items.compactMap(\.string) + items.flatMap(ContractParser.bodyFiles)).compactMap {
        Files.status(Body.locate($0, near: entry.path))?.identity
      }
    }
    let used = Set(named)
    let standalone = entries.filter { !used.contains($0.status.identity) }
    // Files that only include each other must still be reported.
    return (standalone.isEmpty ? entries : standalone).map(\.path)
  }

  private mutating func include(_ path: String, at place: Location, chain outer: Chain) throws {
    guard origin != .posted else {
      throw Finding(.invalidContract, "a posted contract can't have an include", at: place)
    }
    guard !Files.isFolder(path) else {
      let own = Files.status(place.source.path)?.identity
      let paths = try includes > Limits.includes ? [] : files(in: path).filter { Files.status($0)?.identity != own }
      if paths.isEmpty, includes <= Limits.includes {
        report(Finding(.missingFile, "\(path) holds no contract files", at: place), on: outer)
      }
      for file in paths { try include(file, at: place, chain: outer) }
      return
    }
    let identity = reference(path)
    let chain = Chain(
      files: outer.files + [(place.source.path, Files.status(place.source.path)?.identity)],
      isChosen: outer.isChosen || choice.includes(identity))
    let repeated = identity.flatMap { abridged?[$0] }
    includes += repeated ?? 1
    if let identity, let start = chain.files.firstIndex(where: { $0.identity == identity }) {
      hasCycle = true
      let route = (chain.files[start...].map(\.path) + [path]).joined(separator: " includes ")
      report(Finding(.includeCycle, "these files include each other: \(route)", at: place), on: chain)
    } else if chain.files.count > Limits.includeDepth || includes > Limits.includes {
      hasChosenFault = hasChosenFault || chain.isChosen
      guard !fileFaults.contains(where: { $0.code == .limitExceeded }) else { return }
      let message = "includes go past the limit of \(Limits.includeDepth) levels or \(Limits.includes) files"
      report(Finding(.limitExceeded, message, at: place), on: chain)
    } else if repeated != nil {
      isShortOfRepeats = true
    } else {
      let before = includes
      load(path, includedAt: place, chain: chain)
      if let identity { abridged?[identity] = includes - before + 1 }
    }
  }
}
