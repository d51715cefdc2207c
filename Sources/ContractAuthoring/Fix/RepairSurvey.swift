import ContractBase
import ContractFiles
import ContractLoading

/// Every contract of a project, in the run or not, as it reads with the edits so far.
struct RepairSurvey {
  let drafts: [Files.Identity: [UInt8]]
  let notes: [BodyNotes]
  /// Of the contracts and files that don't load.
  let faults: [Finding]
  private let unloadedTexts: [[UInt8]]

  /// The contracts of `bystanders` only have a say.
  init(_ workspaces: [Workspace], bystanders: [Workspace], drafts: [Files.Identity: [UInt8]]) {
    func survey(_ workspace: Workspace, isInRun: Bool) -> Workspace.Outputs<BodyNotes> {
      let workspace = workspace.reading(drafts: drafts)
      return workspace.mapContracts(includingUnchosen: true) {
        BodyNotes(for: $0, isChosen: $1 && isInRun, in: workspace.project)
      }
    }
    let own = workspaces.map { survey($0, isInRun: true) }
    let all = own + bystanders.map { survey($0, isInRun: false) }
    self.drafts = drafts
    notes = all.flatMap(\.outputs)
    faults = own.flatMap(\.faults)
    unloadedTexts = all.flatMap(\.unloadedTexts)
  }

  /// Whether a contract that doesn't load may use the file, and so can't say what it needs of it.
  func hasUnheardUser(_ path: String) -> Bool {
    let name = FilePath.name(of: path)
    return unloadedTexts.contains { text in
      // A template is named without its suffix.
      text.contains(name)
        || (text.contains("template") && text.contains(FilePath.removingSuffix(name))
          && !FileScanner.yamlSuffixes.contains(FilePath.suffix(of: name)))
    }
  }

  /// The files that read worse than they did, or in which a contract that passed now fails.
  func files(harmedSince first: RepairSurvey) -> Set<Files.Identity> {
    let before = first.unreadable
    let regressions = zip(first.notes, notes).filter { !$0.0.findings.hasErrors }.flatMap {
      $0.1.findings.filter(\.isError)
    }
    return Set(unreadable.filter { $0.value > before[$0.key] ?? 0 }.keys).union(regressions.compactMap(Self.file))
  }

  private var unreadable: [Files.Identity: Int] {
    let errors = (faults + notes.flatMap(\.findings)).filter {
      $0.isError && $0.code != .limitExceeded && ($0.topic == .file || [.invalidJSON, .duplicateKey].contains($0.code))
    }
    return Dictionary(errors.compactMap(Self.file).map { ($0, 1) }, uniquingKeysWith: +)
  }

  static func file(of finding: Finding) -> Files.Identity? {
    finding.location.flatMap { Files.status($0.path) }?.identity
  }
}
