import ContractFiles
import GraphQLSyntax

/// Decides whose each contract and reply is, in the files that a project shares with others.
struct SharedFiles: Sendable {
  struct Rival: Sendable {
    let project: Project
    let files: Set<Files.Identity>
    /// Whether it is listed first, and so takes what fits both alike.
    let isAhead: Bool
  }

  var rivals: [Rival] = []
  /// By each one's file and position there. It is settled once, so that what `fix` edits doesn't change hands.
  private let decisions = Locked<[Place: Bool]>([:])

  init(rivals: [Rival] = []) { self.rivals = rivals }

  /// Takes out the contracts that fit another project better. One that doesn't load stays in each.
  func removeForeignContracts(from file: inout ContractFile, at entry: FileScanner.Entry, of project: Project) {
    guard rivals.contains(where: { $0.files.contains(entry.status.identity) }) else { return }
    var readings = [ObjectIdentifier(project): file.entries]
    file.keepEntries { position in
      isOwn(position, in: entry, of: project) { project in
        let entries =
          readings[ObjectIdentifier(project)]
          ?? ContractFile(
            path: entry.path, catalog: project.catalog, configuration: project.configuration, choice: .all
          ).entries
        readings[ObjectIdentifier(project)] = entries
        guard position < entries.count, let contract = entries[position].contract else { return nil }
        let checked = CheckedContract(at: 0, in: Router([contract]), project: project, .withoutScripts)
        let hasTarget = checked.targets.contains { $0.app != nil }
        return [
          hasTarget.score,
          (project.configuration.isHome(to: entry.path)
            && (hasTarget || contract.selector == nil
              || checked.targets.contains { $0.operation.rootsKnown(to: project.schema) > 0 }))
            .score, checked.findings.errors(about: .selector).isEmpty.score,
          -checked.findings.errors.count,
        ]
      }
    }
  }

  func isOwn(_ reply: FoundReply, pairing: Pairing, at position: Int, in entry: FileScanner.Entry, of own: Project)
    -> Bool
  {
    isOwn(position, in: entry, of: own) { project in
      let pairing = project === own ? pairing : project.pair(reply)
      guard pairing.operation != nil else { return pairing.rank.after(0).after(pairing.explained) }
      return pairing.rank.after(project.configuration.isHome(to: entry.path).score).after(pairing.explained)
    }
  }

  private func isOwn(_ position: Int, in entry: FileScanner.Entry, of project: Project, rank: (Project) -> Rank?)
    -> Bool
  {
    let rivals = rivals.filter { $0.files.contains(entry.status.identity) }
    guard !rivals.isEmpty else { return true }
    let place = Place(file: entry.status.identity, offset: position)
    if let decided = decisions.withLock({ $0[place] }) { return decided }
    func fit(in project: Project) -> Rank? { rank(project)?.then(project.configuration.nearness(of: entry.path)) }
    guard let own = fit(in: project) else { return true }
    let isOwn = rivals.allSatisfy { rival in fit(in: rival.project).map { rival.isAhead ? own > $0 : own >= $0 } ?? true
    }
    decisions.withLock { $0[place] = isOwn }
    return isOwn
  }
}
