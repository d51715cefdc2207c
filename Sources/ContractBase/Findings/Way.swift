/// One of the ways in which code may put a text together.
package struct Way: Sendable {
  /// A literal that goes into the text, or the outcome of a condition.
  package struct Choice: Hashable, Sendable {
    let place: Location
    let holds: Bool

    package init(at place: Location, holds: Bool = true) {
      self.place = place
      self.holds = holds
    }
  }

  package var choices: Set<Choice>
  /// What it takes, in words, such as "`priced` is true".
  package let conditions: [String]

  package init(choices: Set<Choice>, conditions: [String]) {
    self.choices = choices
    self.conditions = conditions
  }

  /// This way's findings, given those of every way that there is.
  ///
  /// An error is sure if one choice always brings it. Otherwise it takes several at once, which the app may never make.
  package func weighing(_ findings: [Finding], among all: [(way: Way?, findings: [Finding])]) -> [Finding] {
    findings.map { fault in
      guard fault.isError, fault.code != .unreadSource else { return fault }
      let place = fault.location?.resolved
      let sound = all.filter { !$0.findings.contains { $0.code == fault.code && $0.location?.resolved == place } }
        .compactMap(\.way)
      guard !sound.isEmpty else { return fault }
      let circumstance = conditions.isEmpty ? "in one of its uses" : "where \(listed(conditions, "and", limit: 6))"
      guard choices.allSatisfy({ choice in sound.contains { $0.choices.contains(choice) } }) else {
        return fault.noting("that is \(circumstance)", at: nil)
      }
      let message = "only the running app knows if this can happen: \(fault.message)"
      return Finding(.unreadSource, message, at: fault.location).naming(fault.subject).noting(
        "that is \(circumstance)", at: nil)
    }
  }
}
