/// A kind of finding. Each is declared once, in `Codes`, and named in the list above it, which `allCases` reads.
/// `docs/findings.md` is made from those declarations.
package struct FindingCode: Hashable, CaseIterable, Sendable, CustomStringConvertible {
  /// What deals with a finding, other than an edit by hand.
  package enum Remedy: Sendable {
    /// `contracts fix` mends it in a stubbed body.
    case fix
    /// Likewise, but not where it is a warning.
    case fixIfError
    /// It says that something couldn't be checked, rather than that it is wrong, so a `Waiver` lets it pass.
    case waiver
  }

  private final class Texts: Sendable {
    let name: String
    let example: @Sendable () -> FindingExample
    let explanation: @Sendable () -> String

    init(name: String, example: @escaping @Sendable () -> FindingExample, explanation: @escaping @Sendable () -> String)
    {
      self.name = name
      self.example = example
      self.explanation = explanation
    }
  }

  package static let allCases = Array(
    [bodies, contracts, traffic, drift, swiftSources, unseen, loading, operations, typeSystems].joined())

  /// Never released, since each code is a static constant. So copying a code counts no references.
  private let texts: Unmanaged<Texts>
  /// A warning is advice on what was checked and works. Anything else is wrong or wasn't checked, and is an error.
  package let defaultSeverity: Severity
  /// What findings of this code are about, unless they say otherwise.
  package let topic: Topic
  package let remedy: Remedy?

  init(
    _ name: String, _ severity: Severity, _ topic: Topic, remedy: Remedy? = nil,
    _ example: @autoclosure @escaping @Sendable () -> FindingExample,
    _ explanation: @autoclosure @escaping @Sendable () -> String
  ) {
    texts = .passRetained(Texts(name: name, example: example, explanation: explanation))
    defaultSeverity = severity
    self.topic = topic
    self.remedy = remedy
  }

  package init?(rawValue: String) {
    guard let code = Self.allCases.first(where: { $0.rawValue == rawValue }) else { return nil }
    self = code
  }

  /// The name that reports, rules and baselines use, which is a promise to users.
  package var rawValue: String { texts.takeUnretainedValue().name }
  package var description: String { rawValue }
  /// What it means, in Markdown whose links start from the manual's folder.
  package var explanation: String { texts.takeUnretainedValue().explanation() }
  package var example: FindingExample { texts.takeUnretainedValue().example() }

  package static func == (left: Self, right: Self) -> Bool { left.texts.toOpaque() == right.texts.toOpaque() }
  package func hash(into hasher: inout Hasher) { hasher.combine(texts.toOpaque()) }
}
