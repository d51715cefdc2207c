import ContractBase
import ContractRunner
import SwiftModels

/// The JSON reports. Their keys are promises to users.
package enum JSONReport {
  private static let version = 1

  package static func bytes(for verification: Verification) -> [UInt8] {
    let summary = Value(object: [
      "passed": Value(verification.count(.passed)), "failed": Value(verification.count(.failed)),
      "skipped": Value(verification.count(.skipped)), "warnings": Value(verification.warningCount),
    ])
    return document([
      "summary": summary.json, "cases": list(verification.cases, value), "changes": list(verification.changes, value),
    ])
  }

  package static func bytes(for changes: [ChangeImpact]) -> [UInt8] {
    document(["changes": list(changes, value)])
  }

  package static func bytes(for coverage: Coverage) -> [UInt8] {
    let summary = Value(object: [
      "operations": Value(coverage.operations.count),
      "withoutContract": Value(coverage.operations.count { $0.contracts == 0 }),
      "tried": Value(coverage.tried), "total": Value(coverage.total), "percent": Value(.number(coverage.percentText)),
    ])
    return document(["summary": summary.json, "operations": list(coverage.operations, value)])
  }

  /// The values of `entries` are JSON already.
  static func document(_ entries: KeyValuePairs<String, String>) -> [UInt8] {
    let members = entries.map { key, json in ",\n  \"\(key)\": \(json)" }
    return Array("{\n  \"version\": \(version)\(members.joined())\n}\n".utf8)
  }

  /// Each item goes on a line of its own, and is built only as it is written.
  static func list<Item>(_ items: [Item], _ value: (Item) -> Value) -> String {
    let lines = items.map { "    " + value($0).json }
    return lines.isEmpty ? "[]" : "[\n\(lines.joined(separator: ",\n"))\n  ]"
  }

  private static func value(for result: CaseResult) -> Value {
    Value(object: [
      "project": result.project.map(Value.init), "kind": Value(result.kind.rawValue), "name": Value(result.name),
      "file": Value(result.file),
      "line": Value(result.position.line),
      "status": Value(result.status.rawValue), "checkedAgainst": Value(result.checkedAgainst.rawValue),
      "pairedWith": result.pairedWith.map(Value.init),
      "releases": result.reach.map { Value($0.releases.map(Value.init)) },
      "operations": result.reach.map { Value($0.operations.map(Value.init)) },
      "models": result.models.map { Value($0.map(value)) },
      "reason": result.status == .skipped ? result.skipReason.map(Value.init) : nil,
      "findings": Value(result.findings.map { $0.value(orAt: (result.file, result.position)) }),
    ])
  }

  private static func value(for model: OperationModels.Model) -> Value {
    Value(object: [
      "name": Value(model.name), "file": Value(model.location.path), "line": Value(model.location.position.line),
      "tiedBy": Value(model.reason),
      "use": model.use.map { Value(object: ["file": Value($0.path), "line": Value($0.position.line)]) },
    ])
  }

  static func value(for impact: ChangeImpact) -> Value {
    let change = impact.change
    return Value(object: [
      "project": impact.project.map(Value.init), "kind": Value(change.kind.rawValue),
      "severity": Value(change.severity.rawValue),
      "coordinate": Value(change.coordinate.description),
      "message": Value(change.message), "affects": Value(impact.affectedNames.map(Value.init)),
      "releases": impact.releases.map { Value($0.map(Value.init)) },
    ])
  }

  private static func value(for operation: Coverage.Operation) -> Value {
    let untried = operation.untried.map { variation in
      Value(object: [
        "kind": Value(variation.kind.rawValue), "path": variation.path.isEmpty ? nil : Value(variation.path),
        "value": variation.value.isEmpty ? nil : Value(variation.value),
      ])
    }
    return Value(object: [
      "project": operation.project.map(Value.init), "name": Value(operation.name), "file": Value(operation.file),
      "line": Value(operation.line),
      "contracts": Value(operation.contracts),
      "tried": Value(operation.tried), "total": Value(operation.total), "untried": Value(untried),
      "unreadFields": operation.unreadFields.isEmpty ? nil : Value(operation.unreadFields.map(Value.init)),
    ])
  }
}

extension ChangeImpact {
  /// A contract often has its operation's name, which is listed once.
  var affectedNames: [String] {
    var seen: Set<String> = []
    return affects.filter { seen.insert($0).inserted }
  }
}
