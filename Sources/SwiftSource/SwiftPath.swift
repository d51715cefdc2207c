import ContractBase

/// The outcomes of the conditions that one run through some code has met.
struct SwiftPath {
  /// Whether a value is a case of an enum, `true`, `nil` or another literal. A value is at most one of those.
  struct Test: Hashable {
    /// The same for each mention of one value.
    let subject: String
    let label: String
  }

  struct Step {
    let test: Test
    let holds: Bool
    /// The subject, as this condition has it.
    let place: Location
    /// Whether it could have gone the other way, given the steps before it.
    let isFree: Bool
    /// Whether the code may go on either way, as it doesn't after a `guard`.
    let isOpen: Bool

    var description: String {
      var subject = "`\(place.bytes.text.shortened(to: 40))`"
      if test.subject.hasPrefix(SwiftPath.typePrefix) { subject = "the type" }
      if test.subject.hasPrefix(SwiftPath.callerPrefix) { subject = "the call" }
      return test.label == "true" ? "\(subject) is \(holds)" : "\(subject) \(holds ? "is" : "isn't") \(test.label)"
    }
  }

  /// Thrown where the run throws, traps or returns before it gets to what is asked for.
  struct DeadEnd: Error {}

  /// Thrown by a closed path for a test that it says nothing of.
  struct Undecided: Error {}

  /// What the subject starts with, when the test is of a value's class, or of which call has been made.
  static var callerPrefix: String { "call of " }
  static var typePrefix: String { "type of " }

  /// Once it is, it takes no new decision. An open test then goes whichever way is wanted.
  var isClosed = false
  private(set) var steps: [Step] = []
  private(set) var outcomes: [Test: Bool] = [:]
  /// The label that each subject is known to have.
  private var labels: [String: String] = [:]
  private let planned: [Test: Bool]
  /// For the tests that aren't planned.
  private let usual: Bool

  init(planned: [Test: Bool] = [:], otherwise usual: Bool = false) {
    self.planned = planned
    self.usual = usual
  }

  mutating func decide(_ test: Test, at place: Location, preferring wanted: Bool?) throws -> Bool {
    let known = outcomes[test] ?? labels[test.subject].map { $0 == test.label }
    if isClosed, known == nil {
      guard let wanted else { throw Undecided() }
      return wanted
    }
    let holds = known ?? planned[test] ?? wanted ?? usual
    outcomes[test] = holds
    if holds { labels[test.subject] = test.label }
    steps.append(Step(test: test, holds: holds, place: place, isFree: known == nil, isOpen: wanted == nil))
    return holds
  }

  /// For each value that is none of the cases it was tested for: those cases.
  var excludedCases: [Set<String>] {
    let tests = outcomes.keys.filter { labels[$0.subject] == nil && $0.label.hasPrefix(".") }
    return Dictionary(grouping: tests, by: \.subject).values.map { Set($0.map { String($0.label.dropFirst()) }) }
  }

  /// A path like this one but for one step. Unless `keepingLater`, all that follows that step is open again.
  func turning(at index: Int, keepingLater: Bool) -> SwiftPath {
    let step = steps[index]
    var plan: [Test: Bool] = [:]
    for kept in steps[..<(keepingLater ? steps.count : index)] {
      plan[kept.test] = kept.holds && kept.test.subject != step.test.subject
    }
    plan[step.test] = !step.holds
    return SwiftPath(planned: plan)
  }
}
