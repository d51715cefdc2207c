import ContractBase
import ContractCore
import ContractEngine
import ContractFiles
import GraphQLTypes

/// Decides whose each contract and reply is, in the files that a project shares with others.
struct SharedFiles: Sendable {
  /// A project, and the files that its paths lead to.
  struct Claimant: Sendable {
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
  /// By each one's file and position there. It is settled once, so that what `fix` edits doesn't change hands.
  private let decisions = Locked<[Place: Bool]>([:])

  init(among claimants: [Claimant] = []) { self.claimants = claimants }

  /// Takes out the contracts that fit another project better. One that doesn't load stays in each.
  func removeForeignContracts(from file: inout ContractFile, at entry: FileScanner.Entry, of project: Project) {
    guard !readers(of: entry, beside: project).isEmpty else { return }
    var readings = [ObjectIdentifier(project): file.entries]
    let own = file.entries.indices.filter { position in
      isOwn(position, in: entry, of: project) { pairer, isHome -> Rank? in
        let project = pairer.project
        let entries =
          readings[ObjectIdentifier(project)]
          ?? ContractFile(
            path: entry.path, catalog: project.catalog, settings: project.settings, choice: .all
          ).entries
        readings[ObjectIdentifier(project)] = entries
        guard position < entries.count, let contract = entries[position].contract else { return nil }
        return Self.fit(of: contract, in: project, isHome: isHome)
      }
    }
    file.entries = own.map { file.entries[$0] }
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

  /// The projects that read a file, the given one among them; or none, if it is alone in that.
  private func readers(of entry: FileScanner.Entry, beside project: Project) -> [Claimant] {
    guard claimants.count > 1 else { return [] }
    let readers = claimants.filter { $0.isFor(project) || $0.files.contains(entry.status.identity) }
    return readers.count > 1 ? readers : []
  }

  private func isOwn<Fit: Comparable>(
    _ position: Int, in entry: FileScanner.Entry, of project: Project, by fit: Judge<Fit>
  )
    -> Bool
  {
    let readers = readers(of: entry, beside: project)
    guard let index = readers.firstIndex(where: { $0.isFor(project) }) else { return true }
    let place = Place(file: entry.status.identity, offset: position)
    if let decided = decisions.withLock({ $0[place] }) { return decided }
    guard let own = readers[index].claim(on: entry.path, by: fit) else { return true }
    let isOwn = readers.indices.allSatisfy { rival in
      rival == index
        || readers[rival].claim(on: entry.path, by: fit).map { rival < index ? own > $0 : own >= $0 } ?? true
    }
    decisions.withLock { $0[place] = isOwn }
    return isOwn
  }
}
