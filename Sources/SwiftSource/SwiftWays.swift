import ContractBase

/// The texts that some expressions may give together, over the paths through the code that makes them.
package struct SwiftWays {
  package struct Outcome {
    /// One for each expression.
    package let expansions: [SwiftExpansion]
    /// Nil if only constants went into it.
    package internal(set) var way: Way?
    /// A variable that code changes in a way which isn't understood, so that the text may be another.
    package var unreadVariable: Location?
  }

  private struct Run {
    let path: SwiftPath
    /// Nil if the path is a dead end.
    let expansions: [SwiftExpansion]?
    let hasRunCode: Bool
    let unreadVariable: Location?
  }

  /// So few paths are all taken. Of more, it is enough to take each alternative.
  private static var combinationLimit: Int { 32 }
  static var headLength: Int { 16384 }
  private static var runLimit: Int { 4096 }

  private let subjects: [SwiftExpansion.Subject]
  private let file: SwiftFile
  private let constants: SwiftConstants
  private let cutoff: Int?
  private var tracesCallers = false
  private var stepsLeft = Locked(SwiftEvaluator.stepLimit)

  private var root: Location { subjects[0].expression.location }

  /// Those that differ, the longest first. There are none if no path gets there.
  static func outcomes(
    of subjects: [SwiftExpansion.Subject], in file: SwiftFile, constants: SwiftConstants, tracingCallers: Bool = false
  ) throws -> [Outcome] {
    var ways = SwiftWays(subjects: subjects, file: file, constants: constants, cutoff: nil)
    ways.tracesCallers = tracingCallers
    // The conditions around it matter only if it has any of its own.
    let plain = try ways.run(SwiftPath(), entering: false)
    let values = Set(plain.path.steps.map(\.test.subject)).count
    guard values > 0 else { return ways.outcomes(of: [plain]) }
    return ways.outcomes(of: try (values > combinationLimit ? nil : ways.everyPath()) ?? ways.eachAlternative())
  }

  /// Whether the start of some text passes a test.
  static func hasHead(
    of subject: SwiftExpansion.Subject, in file: SwiftFile, constants: SwiftConstants, where test: ([UInt8]) -> Bool
  ) -> Bool {
    var ways = SwiftWays(subjects: [subject], file: file, constants: constants, cutoff: headLength)
    // Any string may be asked about, and a document shows itself within a few steps.
    ways.stepsLeft = Locked(2000)
    func passes(_ run: Run) -> Bool { run.expansions.map { test($0[0].bytes) } ?? false }
    guard let plain = try? ways.run(SwiftPath(), entering: false) else { return false }
    // A long function may use them up before its text starts, and its first path is then worth following to the end.
    if plain.expansions?[0].bytes.isEmpty == true, ways.stepsLeft.withLock({ $0 < 0 }) {
      ways.stepsLeft = Locked(SwiftEvaluator.stepLimit / 10)
      return (try? ways.run(SwiftPath(), entering: false)).map(passes) ?? false
    }
    return passes(plain) || (!plain.path.steps.isEmpty && (try? ways.eachAlternative().contains(where: passes)) == true)
  }

  private func run(_ path: SwiftPath, entering: Bool = true) throws -> Run {
    let evaluator = SwiftEvaluator(
      constants: constants, path: path, root: root, tracesCallers: tracesCallers, stepsLeft: stepsLeft)
    var expansions: [SwiftExpansion]?
    do {
      if entering, cutoff == nil { try evaluator.enter(root, in: SwiftFrame(in: file)) }
      expansions = try subjects.map {
        try SwiftExpansion(of: $0, in: file, constants: constants, evaluator: evaluator, cutoff: cutoff)
      }
      if entering, cutoff == nil { try evaluator.requireArrival() }
      if evaluator.path.excludedCases.contains(where: constants.types.areAllCases) { expansions = nil }
    } catch is SwiftPath.DeadEnd { expansions = nil }
    return Run(
      path: evaluator.path, expansions: expansions, hasRunCode: evaluator.hasRunCode,
      unreadVariable: evaluator.unreadVariable)
  }

  /// Nil if there are too many.
  private func everyPath() throws -> [Run]? {
    var pending = [(path: SwiftPath(), settled: 0)]
    var runs: [Run] = []
    for _ in 0..<Self.runLimit {
      guard let (path, settled) = pending.popLast() else { return runs }
      let run = try run(path)
      if run.expansions != nil { runs.append(run) }
      let open = run.path.steps.indices.dropFirst(settled).filter { run.path.steps[$0].isFree }
      pending += open.map { (run.path.turning(at: $0, keepingLater: false), $0 + 1) }
      guard runs.count <= Self.combinationLimit else { return nil }
    }
    return nil
  }

  /// Paths on which, with those that pass no test and all, any two tests go each of their four ways.
  /// Two numbers differ in some bit, so it takes two for each bit of a test's number.
  private static func spread(over ends: [Run]) -> [SwiftPath] {
    var seen: Set<SwiftPath.Test> = []
    let tests = ends.flatMap { $0.path.steps.filter(\.isOpen).map(\.test) }.filter {
      seen.insert($0).inserted
    }
    let bits = 0..<(Int.bitWidth - max(tests.count - 1, 0).leadingZeroBitCount)
    return bits.flatMap { bit in
      [0, 1].map { set in
        SwiftPath(planned: Dictionary(uniqueKeysWithValues: tests.enumerated().map { ($1, $0 >> bit & 1 == set) }))
      }
    }
  }

  private func eachAlternative() throws -> [Run] {
    struct Alternative: Hashable {
      let test: SwiftPath.Test
      let place: Location
      let holds: Bool
    }
    var runs: [Run] = []
    var taken: Set<Alternative> = []
    var attempted: Set<Alternative> = []
    // Each with the alternative that it is for, and the tests that were turned to get past a dead end.
    let ends = [try run(SwiftPath()), try run(SwiftPath(otherwise: true))]
    var pending: [(path: SwiftPath, aim: Alternative?, turned: Set<SwiftPath.Test>)] =
      (ends.map(\.path) + Self.spread(over: ends)).map { ($0, nil, []) }
    var count = 0
    // A few starts are enough to tell what the text is.
    while count < min(pending.count, cutoff == nil ? .max : Self.combinationLimit) {
      let (path, aim, turned) = pending[count]
      count += 1
      if let aim, taken.contains(aim) { continue }
      guard runs.count <= Self.runLimit else {
        throw Finding(.limitExceeded, "this can be put together in over \(Self.runLimit) ways", at: root)
      }
      let run = count <= ends.count ? ends[count - 1] : try run(path)
      let steps = run.path.steps
      guard run.expansions != nil else {
        if let last = steps.lastIndex(where: { !turned.contains($0.test) }), turned.count < 8 {
          pending.append((run.path.turning(at: last, keepingLater: true), aim, turned.union([steps[last].test])))
        }
        continue
      }
      runs.append(run)
      taken.formUnion(steps.map { Alternative(test: $0.test, place: $0.place, holds: $0.holds) })
      for (index, step) in steps.enumerated() {
        let other = Alternative(test: step.test, place: step.place, holds: !step.holds)
        guard !taken.contains(other), attempted.insert(other).inserted else { continue }
        pending.append((run.path.turning(at: index, keepingLater: true), other, [step.test]))
      }
    }
    return runs
  }

  private func outcomes(of runs: [Run]) -> [Outcome] {
    let tests = Set(runs.flatMap(\.path.outcomes.keys))
    let labelCounts = Dictionary(tests.map { ($0.subject, 1) }, uniquingKeysWith: +)
    var outcomes: [Outcome] = []
    var positions: [[[UInt8]]: Int] = [:]
    for run in runs {
      guard let expansions = run.expansions else { continue }
      // That a value is none of several cases may never happen, since those may be all that it has.
      let steps = run.path.steps.filter { $0.holds || labelCounts[$0.test.subject] == 1 }
      let pieces = [root] + expansions.flatMap(\.trace.strings)
      let choices = Set(steps.map { Way.Choice(at: $0.place, holds: $0.holds) } + pieces.map { Way.Choice(at: $0) })
      let texts = expansions.map(\.bytes)
      if let known = positions[texts] {
        outcomes[known].way?.choices.formUnion(choices)
        continue
      }
      positions[texts] = outcomes.count
      let conditions = steps.filter(\.isFree).map { (Way.Choice(at: $0.place, holds: $0.holds), $0.description) }
      outcomes.append(
        Outcome(
          expansions: expansions,
          way: run.hasRunCode || runs.count > 1 ? Way(choices: choices, conditions: conditions) : nil,
          unreadVariable: run.unreadVariable))
    }
    return outcomes.sorted { $0.expansions[0].bytes.count > $1.expansions[0].bytes.count }
  }
}
