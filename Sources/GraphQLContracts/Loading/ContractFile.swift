import GraphQLSyntax

/// A contract file, with the contracts of the files that it includes in their places.
package struct ContractFile: Sendable {
  /// A contract, or what is known of one that is broken.
  package struct Entry: Sendable {
    package var name: String
    package let location: Location
    package let contract: Contract?
    package let faults: [Finding]
  }

  package let path: String
  package private(set) var entries: [Entry] = []
  /// Faults that belong to no single contract.
  package private(set) var faults: [Finding] = []
  /// The files that it includes or uses as bodies, of those that a scan would otherwise take for contract files.
  package private(set) var references: Set<Files.Identity> = []
  package private(set) var hasCycle = false
  private var includes = 0
  private var reader = FileReader()

  /// A selector may spread the fragments of `catalog`.
  package init(path: String, catalog: OperationCatalog, reader: FileReader = FileReader()) {
    self.path = path
    self.reader = reader
    load(path, includedAt: nil, chain: [], catalog: catalog)
  }

  package init(_ source: Source, catalog: OperationCatalog) {
    path = source.path
    do { try add(source, chain: [], catalog: catalog) } catch { faults.append(Finding(error)) }
  }

  /// Drops the files that others include or use as bodies. A file on a cycle stays, so that the cycle is reported.
  package static func standalone<Loaded>(
    _ loaded: [Loaded], of files: [FileScanner.Entry], references: (Loaded) -> Set<Files.Identity>,
    hasCycle: (Loaded) -> Bool
  ) -> [Loaded] {
    var referenced: Set<Files.Identity> = []
    for (result, file) in zip(loaded, files) {
      referenced.formUnion(references(result).subtracting([file.status.identity]))
    }
    let kept = zip(loaded, files).filter { !referenced.contains($1.status.identity) }
    let reached = Set(kept.flatMap { references($0.0) })
    return zip(loaded, files).filter { result, file in
      !referenced.contains(file.status.identity) || (hasCycle(result) && !reached.contains(file.status.identity))
    }.map(\.0)
  }

  private typealias Chain = [(path: String, identity: Files.Identity?)]

  private mutating func load(_ path: String, includedAt place: Location?, chain: Chain, catalog: OperationCatalog) {
    do {
      try add(reader.text(path), chain: chain, catalog: catalog)
    } catch {
      faults.append(Finding(error).placed(at: place ?? .line(1, of: path)))
    }
  }

  private mutating func add(_ source: Source, chain: Chain, catalog: OperationCatalog) throws {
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
          include(target, at: source[item.span], chain: chain, catalog: catalog)
        } else {
          entries.append(parser.entry(item))
          if let body = ContractParser.bodyFile(of: item), FileScanner.yamlSuffixes.contains(FilePath.suffix(of: body))
          {
            reference(Body.locate(body, near: source.path))
          }
        }
      }
    }
  }

  @discardableResult
  private mutating func reference(_ path: String) -> Files.Identity? {
    guard let identity = Files.status(path)?.identity else { return nil }
    references.insert(identity)
    return identity
  }

  private mutating func include(_ target: String, at place: Location, chain: Chain, catalog: OperationCatalog) {
    let chain = chain + [(place.source.path, Files.status(place.source.path)?.identity)]
    let path = Body.locate(target, near: place.source.path)
    includes += 1
    if let identity = reference(path), let start = chain.firstIndex(where: { $0.identity == identity }) {
      hasCycle = true
      let route = (chain[start...].map(\.path) + [path]).joined(separator: " includes ")
      faults.append(Finding(.includeCycle, "these files include each other: \(route)", at: place))
    } else if chain.count > Limits.includeDepth || includes > Limits.includes {
      let message = "includes go past the limit of \(Limits.includeDepth) levels or \(Limits.includes) files"
      if !faults.contains(where: { $0.code == .limitExceeded }) {
        faults.append(Finding(.limitExceeded, message, at: place))
      }
    } else {
      load(path, includedAt: place, chain: chain, catalog: catalog)
    }
  }
}
