import ContractBase
import Foundation

/// Something that is wrong with a stub, a request or a reply.
public struct ContractFinding: Hashable, Sendable, CustomStringConvertible {
  /// Whether a finding fails a test.
  public enum Severity: String, Sendable {
    /// It fails ``ContractStub/verify(strict:)``.
    case error
    /// It is only listed in ``ContractStub/findings``.
    case warning
  }

  /// The kind of finding, such as `null-value`. The command line uses the same codes.
  public let code: String
  /// Whether this fails a test.
  public let severity: Severity
  /// What was found, and what was expected.
  public let message: String
  /// The path of the Swift file, contract file or body file to look at.
  public let file: String
  /// The line in ``file``, from 1.
  public let line: Int
  /// The column in ``file``, from 1.
  public let column: Int
  /// For a finding in a body, the value's path, such as `data.hero.friends[0].name`.
  public let path: String?
  package let notes: [String]

  init(_ finding: Finding) {
    let position = finding.location?.position
    code = finding.code.rawValue
    severity = finding.isError ? .error : .warning
    message = finding.message
    file = finding.location.map { URL(fileURLWithPath: $0.path).path } ?? ""
    line = position?.line ?? 1
    column = position?.column ?? 1
    path = finding.path.flatMap { $0.isEmpty ? nil : $0.dotted }
    notes = finding.notes.map { note in ((note.location.map { "\($0): " } ?? "") + "note: \(note.message)").printable }
  }

  /// The finding as a compiler would print it, with its notes.
  public var description: String {
    (["\(file):\(line):\(column): \(severity.rawValue): \(message) [\(code)]".printable] + notes).joined(
      separator: "\n")
  }
}

/// The error that a stub throws.
public struct ContractFailure: LocalizedError, Sendable, CustomStringConvertible {
  /// The errors, or for a strict check the warnings too. There is at least one.
  public let findings: [ContractFinding]

  init(_ findings: some Sequence<Finding>) { self.findings = findings.map(ContractFinding.init) }

  /// The findings, one after another.
  public var description: String {
    let rest = findings.count > 50 ? ["and \(findings.count - 50) more"] : []
    return (findings.prefix(50).map(\.description) + rest).joined(separator: "\n")
  }

  /// The same as ``description``.
  public var errorDescription: String? { description }

  /// Runs `body`, and turns the findings that it throws into a failure.
  static func catching<Result>(at location: Location, _ body: () throws -> Result) throws -> Result {
    do { return try body() } catch {
      throw ContractFailure(FatalFindings(error).findings.map { $0.placed(at: location) })
    }
  }
}
