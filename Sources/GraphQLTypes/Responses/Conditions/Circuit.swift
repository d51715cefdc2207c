/// Truth values made of AND and OR, and a search for inputs that give some of them wanted values.
///
/// That problem is hard in general. The search propagates whatever is forced, which settles all that real operations
/// bring, and it gives up after a fixed amount of work.
struct Circuit {
  /// An input or a gate, or the negation of one.
  struct Signal: Hashable {
    fileprivate let index: Int

    static let always = Signal(index: 0)
    static let never = !always

    static prefix func ! (signal: Signal) -> Signal { Signal(index: signal.index ^ 1) }
  }

  enum Verdict {
    case possible
    /// With the demand that stands in the way, if it is one alone.
    case impossible(because: Int?)
    case unknown
  }

  /// A value that the search chose, and where it stands on the trail.
  private struct Guess {
    let input: Int
    let mark: Int
    var isFlipped = false
  }

  private static var stepLimit: Int { 5_000_000 }

  /// Each holds if any of its signals does.
  private var clauses: [[Signal]] = []
  /// By signal: the clauses that have it, whether it holds, and the demand that made it hold.
  private var uses: [[Int]] = [[], []]
  private var holds = [true, false]
  private var causes: [Int?] = [nil, nil]
  private var inputs: [Signal] = []
  private var trail: [Signal] = []
  /// The values that the last successful search ended with.
  private var model: [Bool] = []
  private var steps = 0

  var isSpent: Bool { steps > Self.stepLimit }

  // MARK: Building

  mutating func input() -> Signal {
    let signal = gate()
    inputs.append(signal)
    return signal
  }

  /// A signal whose meaning `define` gives later.
  mutating func gate() -> Signal {
    uses += [[], []]
    holds += [false, false]
    causes += [nil, nil]
    return Signal(index: holds.count - 2)
  }

  mutating func define(_ gate: Signal, asAnyOf signals: [Signal]) {
    add([!gate] + signals)
    for signal in signals { add([gate, !signal]) }
  }

  mutating func any(of signals: [Signal]) -> Signal {
    if signals.contains(.always) { return .always }
    let open = signals.filter { $0 != .never }
    guard let first = open.first else { return .never }
    guard open.contains(where: { $0 != first }) else { return first }
    let gate = gate()
    define(gate, asAnyOf: open)
    return gate
  }

  mutating func both(_ first: Signal, _ second: Signal) -> Signal { !any(of: [!first, !second]) }

  mutating func charge(_ work: Int) { steps += work }

  private mutating func add(_ clause: [Signal]) {
    for signal in clause { uses[signal.index].append(clauses.count) }
    clauses.append(clause)
    steps += clause.count
  }

  // MARK: Searching

  /// Works out what the constants force. It comes between building and the first demand.
  mutating func finish() {
    trail = [.always]
    _ = propagate(from: 0, cause: nil)
  }

  /// Whether all the signals can hold at once. Nothing is kept.
  mutating func allows(_ signals: [Signal]) -> Bool {
    let mark = trail.count
    defer {
      undo(to: mark)
      model = []
    }
    return signals.allSatisfy { set($0, cause: nil) } && search() == true
  }

  /// Makes the signal hold from now on, if it can beside the earlier demands. `id` names this demand.
  mutating func demand(_ signal: Signal, id: Int) -> Verdict {
    if holds[signal.index] { return .possible }
    if holds[(!signal).index] { return .impossible(because: causes[(!signal).index]) }
    let mark = trail.count
    let fitsModel = !model.isEmpty && model[signal.index]
    let outcome = set(signal, cause: id) ? (fitsModel ? true : search()) : false
    if outcome == true { return .possible }
    undo(to: mark)
    return outcome == nil ? .unknown : .impossible(because: nil)
  }

  /// Whether the inputs that are still open can be given values; nil if the work runs out.
  private mutating func search() -> Bool? {
    let start = trail.count
    defer { undo(to: start) }
    var guesses: [Guess] = []
    var next = 0
    while !isSpent {
      while next < inputs.count, holds[inputs[next].index] || holds[(!inputs[next]).index] { next += 1 }
      guard next < inputs.count else {
        model = holds
        steps += inputs.count
        return true
      }
      guesses.append(Guess(input: next, mark: trail.count))
      var isSound = set(inputs[next], cause: nil)
      while !isSound, !isSpent {
        while guesses.last?.isFlipped == true { guesses.removeLast() }
        guard let last = guesses.last else { return false }
        undo(to: last.mark)
        guesses[guesses.count - 1].isFlipped = true
        next = last.input
        isSound = set(!inputs[next], cause: nil)
      }
    }
    return nil
  }

  /// Returns false if it leads to a contradiction.
  private mutating func set(_ signal: Signal, cause: Int?) -> Bool {
    guard !holds[signal.index], !holds[(!signal).index] else { return holds[signal.index] }
    assign(signal, cause: cause)
    return propagate(from: trail.count - 1, cause: cause)
  }

  private mutating func assign(_ signal: Signal, cause: Int?) {
    holds[signal.index] = true
    causes[signal.index] = cause
    trail.append(signal)
  }

  private mutating func propagate(from start: Int, cause: Int?) -> Bool {
    var next = start
    while next < trail.count {
      for index in uses[(!trail[next]).index] {
        let clause = clauses[index]
        steps += clause.count
        guard let first = clause.first(where: { !holds[(!$0).index] }) else { return false }
        let isForced = !holds[first.index] && clause.allSatisfy { $0 == first || holds[(!$0).index] }
        if isForced { assign(first, cause: cause) }
      }
      next += 1
    }
    return true
  }

  private mutating func undo(to mark: Int) {
    while trail.count > mark { holds[trail.removeLast().index] = false }
  }
}
