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
  /// The conditions among those, each in words, such as "`priced` is true".
  let conditions: [(choice: Choice, text: String)]

  package init(choices: Set<Choice>, conditions: [(Choice, String)]) {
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
      // The conditions that the sound ways share least say most.
      let ranked = conditions.map { choice, text in (text: text, count: sound.count { $0.choices.contains(choice) }) }
        .sorted { $0.count < $1.count }
      let isSure = choices.contains { choice in !sound.contains { $0.choices.contains(choice) } }
      let causes = (isSure ? ranked.filter { $0.count == 0 } : ranked).prefix(4).map(\.text)
      let finding =
        isSure
        ? fault
        : Finding(.unreadSource, "only the running app knows if this can happen: \(fault.message)", at: fault.location)
          .naming(fault.subject)
      return causes.isEmpty ? finding : finding.noting("that is where \(listed(causes, "and"))", at: nil)
    }
  }
}
