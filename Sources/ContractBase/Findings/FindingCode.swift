/// A kind of finding. Each is declared once, in `Codes`, and named in the list above it, which `allCases` reads.
/// `contracts explain` and `docs/reference/findings.md` are made from those declarations.
package final class FindingCode: Hashable, Sendable, CustomStringConvertible {
  /// What deals with a finding, other than an edit by hand.
  package enum Remedy: Sendable {
    /// `contracts fix` mends it in a stubbed body.
    case fix
    /// Likewise, but not where it is a warning.
    case fixIfError
    /// It says that something couldn't be checked, rather than that it is wrong, so a `Waiver` lets it pass.
    case waiver
  }

  package static let allCases = Array(
    [bodies, models, contracts, traffic, drift, swiftSources, unseen, loading, operations, typeSystems].joined())

  /// The name that reports, rules and baselines use, which is a promise to users.
  package let rawValue: String
  /// What it means, in Markdown whose links start from `docs/reference`.
  package let explanation: String
  /// What to do about it, likewise.
  package let mend: String
  package let example: FindingExample
  /// A warning is advice on what was checked and works. Anything else is wrong or wasn't checked, and is an error.
  package let defaultSeverity: Severity
  /// What findings of this code are about, unless they say otherwise.
  package let topic: Topic
  package let remedy: Remedy?

  init(
    _ name: String, _ severity: Severity, _ topic: Topic, remedy: Remedy? = nil, _ example: FindingExample,
    _ explanation: String, mend: String
  ) {
    rawValue = name
    defaultSeverity = severity
    self.topic = topic
    self.remedy = remedy
    self.example = example
    self.explanation = explanation
    self.mend = mend
  }

  package static func named(_ name: String) -> FindingCode? { allCases.first { $0.rawValue == name } }

  package var description: String { rawValue }

  package static func == (left: FindingCode, right: FindingCode) -> Bool { left === right }
  package func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}
