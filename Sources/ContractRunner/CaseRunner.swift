import ContractBase
import ContractCore
import ContractEngine
import ContractLoading
import ContractThreads
import GraphQLSyntax
import SwiftModels

/// Turns contracts and operations into cases: each is checked, sent on its replay, and compared with the drift.
struct CaseRunner: Sendable {
  /// The cases of this run, and how many there are in all shards.
  struct Share: Sendable {
    /// In the batches that they were checked in.
    let cases: [[RunningCase]]
    let total: Int
    /// Whether the filter has let any case through, in this shard or another.
    let hasMatch: Bool
    /// The paths of the files that its contracts send as bodies.
    var bodyPaths: [String] = []
  }

  /// Counts cases off in order, and keeps those of this run.
  private struct Selection {
    let options: VerifyOptions
    /// The next case's number in the whole run.
    var ordinal: Int
    var work: [Work] = []
    var hasMatch = false

    mutating func offer(_ item: Work, name: String, file: String) {
      guard options.passesFilter(name: name, file: file) else {
        ordinal += 1
        return
      }
      hasMatch = true
      offerUnfiltered(item)
    }

    mutating func offer(_ faults: [Finding], ofFile path: String) {
      if !faults.isEmpty { offer(.file(path: path, faults: faults), name: path, file: path) }
    }

    mutating func offerUnfiltered(_ item: Work) {
      if options.takesTurn(at: ordinal) { work.append(item) }
      ordinal += 1
    }
  }

  /// An entry of a file, with its place among that file's contracts.
  final class PlacedEntry: Sendable {
    let entry: ContractFile.Entry
    let position: Int
    let router: Router

    init(_ entry: ContractFile.Entry, at position: Int, in router: Router) {
      self.entry = entry
      self.position = position
      self.router = router
    }
  }

  /// A case that is yet to be checked.
  enum Work: Sendable {
    case file(path: String, faults: [Finding])
    case contract(PlacedEntry)
    case operation(AppOperation, name: String)
    case model(ModelCase)
    case release(CaseResult)
  }

  private static var batchSize: Int { 32 }

  let options: VerifyOptions
  let workspace: Workspace
  let models: ProjectModels
  let replayer: Replayer
  let drift: Drift?
  let provider: Provider?
  let namesInSelectors = Once<Set<Name>>()

  var project: Project { workspace.project }

  /// The first is number `first` of the whole.
  func runContracts(first: Int) -> Share {
    let firsts = options.shard == nil ? [:] : firstOrdinals(from: first)
    let done = Locked(0)
    let files = workspace.contracts.map(in: .project(project), withEveryContractFile: true) { file in
      let selection = select(from: file, first: firsts[file.path] ?? 0)
      let cases = selection.work.chunks(of: Self.batchSize).concurrentMap(
        width: selection.work.count > 256 ? nil : 1, run)
      done.withLock { done in
        done += 1
        options.progress?(done, workspace.contracts.fileCount)
      }
      return (
        share: Share(cases: cases, total: file.caseCount, hasMatch: selection.hasMatch, bodyPaths: file.bodyPaths),
        sketch: HiddenContracts.Sketch(file)
      )
    }
    var cases = files.flatMap(\.share.cases)
    add(HiddenContracts.warnings(among: files.map(\.sketch), in: workspace), to: &cases)
    return Share(
      cases: cases, total: files.reduce(0) { $0 + $1.share.total }, hasMatch: files.contains(where: \.share.hasMatch),
      bodyPaths: files.flatMap(\.share.bodyPaths))
  }

  /// Gives each warning to the case at its place, unless a contract of the same file hides that one already.
  private func add(_ warnings: [Finding], to cases: inout [[RunningCase]]) {
    guard !warnings.isEmpty else { return }
    let byPlace = Dictionary(grouping: warnings.map(\.resolved)) { $0.location?.description }
    for run in cases.indices {
      for (index, result) in cases[run].map(\.result).enumerated()
      where result.kind == .contract && !result.findings.contains(where: { $0.code == .unreachableContract }) {
        let place = "\(result.file):\(result.position.line):\(result.position.column)"
        cases[run][index].result.findings += project.rules.judge(Array(byPlace[place]?.prefix(1) ?? []))
      }
    }
  }

  /// Shards take turns case by case, so each must first count the cases of every file.
  private func firstOrdinals(from first: Int) -> [String: Int] {
    var firsts: [String: Int] = [:]
    var total = first
    for file in workspace.contracts.map(in: .project(project), { (path: $0.path, count: $0.caseCount) }) {
      firsts[file.path] = total
      total += file.count
    }
    return firsts
  }

  /// The file's cases that belong to this run. Its first is number `first` of the whole.
  private func select(from file: ContractFile, first: Int) -> Selection {
    let router = Router(file.contracts)
    var names = DistinctNames()
    var selection = Selection(options: options, ordinal: first)
    var position = 0
    for var entry in file.entries {
      let path = entry.location.source.path
      entry.name = names.name(entry.name, in: path)
      if entry.isChosen {
        selection.offer(.contract(PlacedEntry(entry, at: position, in: router)), name: entry.name, file: path)
      }
      if entry.contract != nil { position += 1 }
    }
    // The file's own case is counted last, and shown first.
    let contractCount = selection.work.count
    selection.offer(file.faults, ofFile: file.path)
    if selection.work.count > contractCount { selection.work.insert(selection.work.removeLast(), at: 0) }
    return selection
  }

  /// The cases of the app's operations, of their files and models, of `releases` and of `doubts`. The first is number
  /// `first` of the whole.
  func runOperations(first: Int, releases: [CaseResult], doubts: [Finding]) -> Share {
    let unused = Dictionary(grouping: project.catalog.findingsOfUnusedFragments(by: project.validator)) {
      $0.location?.source.path
    }
    var selection = Selection(options: options, ordinal: first)
    for file in workspace.chosenOperationFiles {
      selection.offer(file.faults + (unused[file.path] ?? []), ofFile: file.path)
      var names = DistinctNames()
      for app in file.operations where app.role != .variant && !isCheckedWithItsSource(app) {
        let name = names.name(app.operation.title, in: "")
        selection.offer(.operation(app, name: name), name: name, file: file.path)
      }
    }
    var modelNames = DistinctNames()
    for var model in models.cases(chosenBy: workspace.contracts.choice) {
      model.name = modelNames.name(model.name, in: model.location.path)
      selection.offer(.model(model), name: model.name, file: model.location.path)
    }
    for result in releases { selection.offer(.release(result), name: result.name, file: result.file) }
    // No filter hides these, since any case may rest on what they are about.
    for (path, faults) in Dictionary(grouping: doubts, by: { $0.location?.path ?? "" }).sorted(by: { $0.key < $1.key })
    {
      selection.offerUnfiltered(.file(path: path, faults: faults))
    }
    let cases = selection.work.chunks(of: Self.batchSize).concurrentMap(run)
    return Share(cases: cases, total: selection.ordinal - first, hasMatch: selection.hasMatch)
  }

  /// An operation and the code that is generated from its `.graphql` file are one case.
  private func isCheckedWithItsSource(_ app: AppOperation) -> Bool {
    guard app.role == .copy, let name = app.operation.name else { return false }
    return project.catalog.named(name).contains {
      !$0.text.isGenerated && workspace.contracts.choice.includes($0.place.file)
    }
  }
}

extension ContractFile {
  fileprivate var caseCount: Int { entries.count(where: \.isChosen) + (faults.isEmpty ? 0 : 1) }
}
