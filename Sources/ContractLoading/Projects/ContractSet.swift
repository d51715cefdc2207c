import ContractBase
import ContractCore
import ContractFiles
import ContractThreads

/// A project's contract files and its replies, found. They are read each time that they are wanted, so that their trees
/// can be freed.
package struct ContractSet: Sendable {
  /// What was made of a file, and how it is tied to others.
  private struct Loaded<Output: Sendable> {
    let identity: Files.Identity
    let output: Output?
    let links: ContractFile.Links
    let bodyFiles: [Files.Identity]
    /// Its repeated includes can make it huge, so it is left until it is known that no other file includes it.
    let isPutOff: Bool
  }

  private let files: ProjectFiles
  private let sources: SourceLibrary?
  /// With none, no replies are looked for.
  private let pairer: ReplyPairer?
  let shared: SharedFiles
  /// What is kept of a HAR file is small, and to read it again would take long.
  private let traffic = Memo<String, FixtureFile>()

  init(
    _ files: ProjectFiles, sources: SourceLibrary? = nil, pairer: ReplyPairer? = nil,
    shared: SharedFiles = SharedFiles()
  ) {
    self.files = files
    self.sources = sources
    self.pairer = pairer
    self.shared = shared
  }

  package var choice: Choice { files.choice }
  package var fileCount: Int {
    files.contracts.count + files.fixtures.count + (sources?.files.count(where: \.hasStubs) ?? 0)
  }

  /// Loads each file on all cores, and keeps only what `transform` makes of it.
  ///
  /// Files that others include or use as bodies are left out, and so, unless `includingUnchosen`, are those that have
  /// no case of this run. `withEveryContractFile` keeps those of them that take part in routing.
  package func map<Output: Sendable>(
    in environment: Environment, includingUnchosen: Bool = false, withEveryContractFile: Bool = false,
    _ transform: @escaping @Sendable (ContractFile) -> Output
  ) -> [Output] {
    let hasFixtures = !files.fixtures.isEmpty
    let referenced = Locked<Set<Files.Identity>>([])
    @Sendable func load(_ entry: FileScanner.Entry, inFull: Bool) -> Loaded<Output> {
      let identity = entry.status.identity
      if !hasFixtures, let project = environment.project, shared.isForeign(entry, to: project) {
        return Loaded(identity: identity, output: nil, links: ContractFile.Links(), bodyFiles: [], isPutOff: false)
      }
      // This only saves work: such a file would be left out below.
      let isReferenced = referenced.withLock { $0.contains(identity) }
      var file = ContractFile(
        path: entry.path, catalog: environment.catalog, settings: environment.settings,
        choice: choice.includes(identity) ? .all : choice, inFull: inFull && !isReferenced)
      referenced.withLock { $0.formUnion(file.links.references.lazy.filter { $0 != identity }) }
      let bodyFiles = hasFixtures ? file.bodyFiles(under: environment.settings) : []
      let isChosen = choice.includes(identity) || file.links.references.contains(where: choice.includes)
      let isWanted = (includingUnchosen || withEveryContractFile || isChosen) && (!isReferenced || file.links.hasCycle)
      let isPutOff = isWanted && file.links.omitsRepeats && !inFull
      var output: Output?
      if isWanted, !isPutOff {
        if let project = environment.project { shared.removeForeignContracts(from: &file, at: entry, of: project) }
        output = transform(file)
      }
      return Loaded(
        identity: identity, output: output, links: file.links, bodyFiles: bodyFiles, isPutOff: isPutOff)
    }
    var loaded = files.contracts.concurrentMap { load($0, inFull: false) }
    let putOff = loaded.indices.filter { loaded[$0].isPutOff }
    for (index, file) in zip(putOff, putOff.concurrentMap { load(files.contracts[$0], inFull: true) }) {
      loaded[index] = file
    }
    let outputs = Self.standalone(loaded).compactMap(\.output)
    guard let pairer else { return outputs }
    let used = Set(hasFixtures ? loaded.flatMap { $0.bodyFiles + $0.links.references } : [])
    return outputs
      + replyFiles(without: used, under: environment.settings).filter {
        includingUnchosen || choice.includes($0.entry.status.identity)
      }
      .concurrentMap { transform(contracts(of: $0, pairedBy: pairer)) }
  }

  /// A fixture, or a Swift file that has stubs.
  private struct ReplyFile: Sendable {
    let entry: FileScanner.Entry
    let stubs: @Sendable () -> (replies: [FoundReply], contracts: [FoundContract], faults: [Finding])
  }

  private func replyFiles(without used: Set<Files.Identity>, under settings: Settings) -> [ReplyFile] {
    let sources = settings.reader.drafts.isEmpty ? sources : sources?.reread(with: settings.reader)
    @Sendable func fixture(_ path: String) -> FixtureFile {
      guard FixtureFile.mayBeTraffic(path), settings.reader.drafts.isEmpty else {
        return FixtureFile(path: path, settings: settings)
      }
      return traffic.value(for: path) { FixtureFile(path: path, settings: settings) }
    }
    let bodies = files.fixtures.map(\.path).filter(FixtureFile.mayBeTraffic).flatMap { fixture($0).bodyFiles }
    let used = used.union(bodies.compactMap { Files.status($0)?.identity })
    let fixtures = files.fixtures.filter { !used.contains($0.status.identity) }.map { entry in
      ReplyFile(entry: entry) {
        let fixture = fixture(entry.path)
        return (fixture.replies, fixture.contracts, fixture.faults)
      }
    }
    let tests = (sources?.files ?? []).filter { $0.hasStubs && files.replySources.includes($0.entry.status.identity) }
    return fixtures + tests.map { file in ReplyFile(entry: file.entry) { (file.replies, file.endpoints, []) } }
  }

  private func contracts(of file: ReplyFile, pairedBy pairer: ReplyPairer) -> ContractFile {
    let isChosen = choice.includes(file.entry.status.identity)
    let (replies, contracts, faults) = file.stubs()
    let project = pairer.project
    let pairings = replies.concurrentMap(width: replies.count > 16 ? nil : 1, pairer.pair)
    var entries = replies.enumerated().compactMap { position, reply -> ContractFile.Entry? in
      let pairing = pairings[position]
      guard shared.isOwn(reply, pairing: pairing, at: position, in: file.entry, of: project),
        let contract = reply.contract(pairing, scenario: String(position))
      else { return nil }
      return ContractFile.Entry(
        name: contract.name, location: contract.location, contract: contract, faults: [], pairing: pairing)
    }
    for (position, found) in zip(
      replies.count...,
      contracts.settingAsideOtherServices(of: project, earlier: { shared.earlierSchemas(of: project) }))
    where shared.isOwn(contracts[position - replies.count], at: position, in: file.entry, of: project) {
      entries.append(ContractFile.Entry(found, in: project, scenario: String(position)))
    }
    for index in entries.indices { entries[index].isChosen = isChosen }
    let waivable = faults.map { $0.waivable(by: project.settings.waiver(ofFixture: file.entry.path)) }
    return ContractFile(path: file.entry.path, entries: entries, faults: isChosen ? waivable : [])
  }

  /// Every contract of the files whose paths pass, in order. It throws all the findings that those files have.
  package func contracts(in environment: Environment, where isWanted: (String) -> Bool = { _ in true }) throws
    -> [Contract]
  {
    let loaded = map(in: environment) { $0 }.filter { isWanted($0.path) }
    let findings = loaded.flatMap(\.allFaults)
    guard findings.isEmpty else { throw FatalFindings(findings) }
    return loaded.flatMap(\.contracts)
  }

  /// A file on a cycle of includes stays, so that the cycle is reported.
  private static func standalone<Output>(_ files: [Loaded<Output>]) -> [Loaded<Output>] {
    var referenced: Set<Files.Identity> = []
    for file in files { referenced.formUnion(file.links.references.subtracting([file.identity])) }
    let reached = Set(files.filter { !referenced.contains($0.identity) }.flatMap(\.links.references))
    return files.filter { !referenced.contains($0.identity) || ($0.links.hasCycle && !reached.contains($0.identity)) }
  }
}
