import ContractBase
import ContractThreads

/// How long each stage of a run took. Stages may run at the same time.
package final class Timings: Sendable {
  /// The raw values are what `--timings` prints.
  package enum Stage: String, CaseIterable, Sendable {
    case loadSchema = "load schema"
    case validateSchema = "validate schema"
    case loadOperations = "load operations"
    case readSources = "read sources"
    case checkModels = "check models"
    case compareSchemas = "compare schemas"
    case checkReleases = "check releases"
    case checkContracts = "check and replay contracts"
    case validateOperations = "validate operations"
    case awaitReplies = "await replies"
    case report
  }

  private let seconds = Locked<[Stage: Double]>([:])

  package init() {}

  package func measure<Output>(_ stage: Stage, _ work: () throws -> Output) rethrows -> Output {
    let stopwatch = Stopwatch()
    defer { seconds.withLock { $0[stage, default: 0] += stopwatch.seconds } }
    return try work()
  }

  /// Nil for a stage that never ran.
  package subscript(stage: Stage) -> Double? { seconds.withLock { $0[stage] } }
}
