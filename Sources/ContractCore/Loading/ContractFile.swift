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
  private let catalog: OperationCatalog
  private var reader = FileReader()
  private var choice = Choice.all

  /// A selector may spread the fragments of `catalog`. Unless `choice` is all, it picks among the included files.
  init(path: String, catalog: OperationCatalog, reader: FileReader, choice: Choice) {
    self.path = path
    self.catalog = catalog
    self.reader = reader
    self.choice = choice
    load(path, includedAt: nil, chain: Chain(isChosen: choice.isAll))
  }

  package init(_ source: Source, catalog: OperationCatalog) {
    path = source.path
    self.catalog = catalog
    let chain = Chain(isChosen: true)
    do { try add(source, chain: chain) } catch { report(Finding(error), on: chain) }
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
      let holder = contract.location.source.path
      return (contract.reply?.bodies ?? []).compactMap { body -> Files.Identity? in
        switch body.content {
        case .file(let name, _): Files.status(Body.locate(name, near: holder))?.identity
        case .template(let name, let folder, _):
          Files.status(configuration.locate(template: name, in: folder, near: holder))?.identity
        default: nil
        }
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
      try add(reader.text(path), chain: chain)
    } catch {
      report(Finding(error).placed(at: place ?? .line(1, of: path)), on: chain)
      if let bytes = try? reader.bytes(path) {
        unloadedTexts.append((try? TextFile.decode(bytes, path: path))?.bytes ?? bytes)
      }
    }
  }

  private mutating func add(_ source: Source, chain: Chain) throws {
    let documents =
      FilePath.suffix(of: source.path) == "json" ? [try JSONParser.parse(source).root] : try YAMLParser.parse(source)
    let parser = ContractParser(source: source, catalog: catalog)
    for document in documents {
      guard document.items != nil || document.members != nil else {
        let message = "a contract file holds a contract or a list of them, but this is \(document.summary)"
        throw TextFile.disguise(of: source) ?? Finding(.invalidContract, message, at: source[document.span])
      }
      for item in document.items ?? [document] where !ContractParser.holdsOnlyAnchors(item) {
        if let target = item.string {
          include(target, at: source[item.span], chain: chain)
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

  private mutating func include(_ target: String, at place: Location, chain outer: Chain) {
    let path = Body.locate(target, near: place.source.path)
    let identity = reference(path)
    let chain = Chain(
      files: outer.files + [(place.source.path, Files.status(place.source.path)?.identity)],
      isChosen: outer.isChosen || choice.includes(identity))
    includes += 1
    if let identity, let start = chain.files.firstIndex(where: { $0.identity == identity }) {
      hasCycle = true
      let route = (chain.files[start...].map(\.path) + [path]).joined(separator: " includes ")
      report(Finding(.includeCycle, "these files include each other: \(route)", at: place), on: chain)
    } else if chain.files.count > Limits.includeDepth || includes > Limits.includes {
      hasChosenFault = hasChosenFault || chain.isChosen
      guard !fileFaults.contains(where: { $0.code == .limitExceeded }) else { return }
      let message = "includes go past the limit of \(Limits.includeDepth) levels or \(Limits.includes) files"
      report(Finding(.limitExceeded, message, at: place), on: chain)
    } else {
      load(path, includedAt: place, chain: chain)
    }
  }
}
