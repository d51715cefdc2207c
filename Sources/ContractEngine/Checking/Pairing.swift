import ContractBase
import ContractCore

/// What a reply that was found with no selector is taken to be.
package struct Pairing: Sendable {
  /// How it is written.
  package enum Form: Sendable {
    case fixture, string, dictionary
    /// The body of a WireMock mapping.
    case recording
  }

  package enum Subject: Sendable {
    /// A reply of this service, with its envelope.
    case reply(ValueDocument)
    /// What may be one, and can't be checked.
    case uncheckable(Finding)
    /// JSON that has nothing to do with GraphQL.
    case unrelated
  }

  /// How surely it belongs to a project, from least to most.
  package enum Standing: Comparable, Sendable {
    case unrelated
    /// It may be a reply, and nothing ties it to this service.
    case doubtful
    /// It doesn't parse, and names a root field or an operation.
    case malformedReply
    /// With how well its operation, or the schema, explains it.
    case reply(Rank)
  }

  package let subject: Subject
  package let form: Form
  package let standing: Standing
  /// Whether it is plainly no GraphQL reply, of this service or any other.
  package let isForeign: Bool
  /// Nil if only the schema is known.
  package let operation: AppOperation?
  /// The operations that it fits as well.
  package let rivals: [AppOperation]
  /// If not, it may be another operation's, and mustn't be edited to suit this one.
  package let isMostlyExplained: Bool
  /// Whether only its keys say that it is a reply at all, since it has no envelope.
  package var isGuessed = false
  /// Whether a hole stands for a whole object of it.
  package let hidesObjects: Bool
  /// How many of its keys the operation selects.
  package let explained: Int
  package var findings: [Finding]

  package init(
    subject: Subject, form: Form, standing: Standing, isForeign: Bool = false, operation: AppOperation? = nil,
    rivals: [AppOperation] = [], isMostlyExplained: Bool = true, hidesObjects: Bool = false, explained: Int = 0,
    findings: [Finding] = []
  ) {
    self.subject = subject
    self.form = form
    self.standing = standing
    self.isForeign = isForeign
    self.operation = operation
    self.rivals = rivals
    self.isMostlyExplained = isMostlyExplained
    self.hidesObjects = hidesObjects
    self.explained = explained
    self.findings = findings
  }

  /// Whether it is a reply of the project's service, or names a root field as one would.
  package var isOfService: Bool { standing > .doubtful }
}
