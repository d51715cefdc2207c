import ContractBase
import ContractCore
import ContractEngine
import ContractFiles
import GraphQLTypes

/// Decides whose each contract and reply is, in the files that a project shares with others.
struct SharedFiles: Sendable {
  /// A project, and the files that its paths lead to.
  final class Claimant: Sendable {
    let files: Set<Files.Identity>
    private let pairer: ReplyPairer
    private let configuration: Configuration
    fileprivate let earlierSchemas: @Sendable () -> [Schema]
    private let earlier = Once<[ReplyPairer]>()

    init(
      _ pairer: ReplyPairer, configuration: Configuration, files: Set<Files.Identity>,
      earlierSchemas: @escaping @Sendable () -> [Schema]
    ) {
      self.pairer = pairer
      self.configuration = configuration
      self.files = files
      self.earlierSchemas = earlierSchemas
    }

    fileprivate func isFor(_ other: Project) -> Bool { configuration.projectName == other.settings.projectName }

    fileprivate var name: String? { configuration.projectName }
    fileprivate var dialect: Dialect { configuration.dialect }

    /// Whether it has one of the selector's operations, or a root field of its query. Only such projects compete.
    fileprivate func mayRun(_ selector: GraphQLSelector) -> Bool {
      let catalog = pairer.project.catalog
      if case .operations(let uses) = selector { return uses.contains { !catalog.named($0.name).isEmpty } }
      return selector.queries.contains { query in
        ([pairer.project.schema] + earlierSchemas()).contains { query.rootsKnown(to: $0) > 0 }
          || !catalog.candidates(for: query, byArguments: false).isEmpty
      }
    }

    fileprivate var hasChanged: Bool { !earlierSchemas().isEmpty }

    /// The best fit that the schema or an earlier one gives, so that a break never hands a stub to another project.
    /// Between equal fits, the project that lies nearer to the file wins.
    fileprivate func claim<Fit: Comparable>(on path: String, by fit: Judge<Fit>) -> (fit: Fit, nearness: Int)? {
      let project = pairer.project
      let past = earlier.get {
        earlierSchemas().map {
          ReplyPairer(Project(schema: $0, catalog: project.catalog.unvalidated, settings: project.settings))
        }
      }
      let isHome = configuration.isHome(to: path)
      return ([pairer] + past).compactMap { fit($0, isHome) }.max().map { ($0, configuration.nearness(of: path)) }
    }
  }

  /// How well something fits the pairer's project, given whether it lies where only that project's files are expected.
  fileprivate typealias Judge<Fit> = (ReplyPairer, _ isHome: Bool) -> Fit?

  /// How well a reply fits a project. Each property only breaks the ties of those above it.
  private struct ReplyFit: Comparable {
    let explainedKeys: Int
    let isPairedAtHome: Bool
    let standing: Pairing.Standing

    static func < (left: Self, right: Self) -> Bool {
      (left.explainedKeys, left.isPairedAtHome.score, left.standing)
        < (right.explainedKeys, right.isPairedAtHome.score, right.standing)
    }
  }

  /// In the configuration's order. The first takes what fits several alike.
  private let claimants: [Claimant]
  /// The names of the projects that keep each stub, by its file's path and its position there. It is settled once for
  /// all projects, and so what `fix` edits doesn't change hands. A link has its own path, and so may have another owner.
  private let keepers = Locked<[String: [Int: [String?]]]>([:])
  /// The same for whole contract files, of those that are tied to no other file.
  private let keepersOfFiles = Locked<[String: Set<String?>]>([:])

  init(among claimants: [Claimant] = []) { self.claimants = claimants }

  /// Whether a contract file is known to hold nothing for the project, so that it needn't be read again.
  func isForeign(_ entry: FileScanner.Entry, to project: Project) -> Bool {
    claimants.count > 1
      && keepersOfFiles.withLock { $0[entry.path]?.contains(project.settings.projectName) } == false
  }

  /// Takes out the contracts that fit another project better. One that doesn't load stays in each.
  func removeForeignContracts(from file: inout ContractFile, at entry: FileScanner.Entry, of project: Project) {
    guard case let readers = readers(of: entry, beside: project), !readers.isEmpty else { return }
    var readings = [ObjectIdentifier(project): file.entries]
    let isReadAlike = readers.allSatisfy { claimants[$0].dialect == project.settings.dialect }
    let kept = file.entries.indices.map { position in
      let selector = isReadAlike ? file.entries[position].contract?.selector : nil
      let likely = selector.map { selector in readers.filter { claimants[$0].mayRun(selector) } } ?? []
      return keepers(of: position, in: entry, among: likely.isEmpty ? readers : likely) { pairer, isHome -> Rank? in
        let project = pairer.project
        let entries =
          readings[ObjectIdentifier(project)]
          ?? ContractFile(path: entry.path, catalog: project.catalog, settings: project.settings, choice: .all).entries
        readings[ObjectIdentifier(project)] = entries
        guard position < entries.count, let contract = entries[position].contract else { return nil }
        return Self.fit(of: contract, in: project, isHome: isHome)
      }
    }
    if isReadAlike, file.faults.isEmpty, file.links.references.isEmpty {
      keepersOfFiles.withLock { $0[entry.path] = Set(kept.joined()) }
    }
    file.entries = zip(file.entries, kept).filter { $1.contains(project.settings.projectName) }.map(\.0)
  }

  private static func fit(of contract: Contract, in project: Project, isHome: Bool) -> Rank {
    let checked = CheckedContract(at: 0, in: Router([contract]), project: project, .withoutScripts)
    let hasOperation = checked.targets.contains { $0.app != nil }
    let isPlausible =
      hasOperation || contract.selector == nil
      || checked.targets.contains { $0.operation.rootsKnown(to: project.schema) > 0 }
    let isAtHome = isPlausible && isHome
    let hasValidSelector = checked.findings.errors(about: .selector).isEmpty
    return [hasOperation.score, isAtHome.score, hasValidSelector.score, -checked.findings.errors.count]
  }

  func isOwn(_ found: FoundContract, at position: Int, in entry: FileScanner.Entry, of own: Project) -> Bool {
    isOwn(position, in: entry, of: own) { pairer, isHome in
      (try? found.contract(in: pairer.project.catalog, scenario: "")).map {
        Self.fit(of: $0, in: pairer.project, isHome: isHome)
      }
    }
  }

  func isOwn(_ reply: FoundReply, pairing: Pairing, at position: Int, in entry: FileScanner.Entry, of own: Project)
    -> Bool
  {
    isOwn(position, in: entry, of: own) { pairer, isHome in
      let pairing = pairer.project === own ? pairing : pairer.pair(reply)
      return ReplyFit(
        explainedKeys: pairing.explained,
        isPairedAtHome: pairing.operation != nil && isHome,
        standing: pairing.standing)
    }
  }

  func earlierSchemas(of project: Project) -> [Schema] { claimants.first { $0.isFor(project) }?.earlierSchemas() ?? [] }

  /// Whether another project reads a file too, and its schema has changed. A break may then have driven out what is there.
  func hasChangedRival(for path: String, beside project: Project) -> Bool {
    guard claimants.count > 1, let file = Files.status(path)?.identity else {
      return false
    }
    return claimants.contains { !$0.isFor(project) && $0.files.contains(file) && $0.hasChanged }
  }

  /// The positions of the projects that read a file, the given one among them; or none, if it is alone in that.
  private func readers(of entry: FileScanner.Entry, beside project: Project) -> [Int] {
    guard claimants.count > 1 else { return [] }
    let readers = claimants.indices.filter {
      claimants[$0].files.contains(entry.status.identity) || claimants[$0].isFor(project)
    }
    return readers.count > 1 ? readers : []
  }

  private func isOwn<Fit: Comparable>(
    _ position: Int, in entry: FileScanner.Entry, of project: Project, by fit: Judge<Fit>
  ) -> Bool {
    guard case let readers = readers(of: entry, beside: project), !readers.isEmpty else { return true }
    return keepers(of: position, in: entry, among: readers, by: fit).contains(project.settings.projectName)
  }

  /// The project with the best claim, and each that can't load the stub.
  private func keepers<Fit: Comparable>(
    of position: Int, in entry: FileScanner.Entry, among rivals: [Int], by fit: Judge<Fit>
  ) -> [String?] {
    if let decided = keepers.withLock({ $0[entry.path]?[position] }) { return decided }
    var names = [claimants[rivals[0]].name]
    if rivals.count > 1 {
      let claims = rivals.map { (name: claimants[$0].name, claim: claimants[$0].claim(on: entry.path, by: fit)) }
      let best = claims.compactMap { name, claim in claim.map { (name: name, claim: $0) } }.max { $0.claim < $1.claim }
      names = claims.filter { $0.claim == nil }.map(\.name) + (best.map { [$0.name] } ?? [])
    }
    keepers.withLock { $0[entry.path, default: [:]][position] = names }
    return names
  }
}
