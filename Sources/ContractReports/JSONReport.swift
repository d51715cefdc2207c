import ContractBase
import ContractRunner

/// The JSON reports. Their keys are promises to users.
package enum JSONReport {
  private static let version = Value(1)

  package static func bytes(for verification: Verification) -> [UInt8] {
    let summary = Value(object: [
      "passed": Value(verification.count(.passed)), "failed": Value(verification.count(.failed)),
      "skipped": Value(verification.count(.skipped)), "warnings": Value(verification.warningCount),
    ])
    return document(
      ["summary": summary],
      lists: [
        "cases": verification.cases.lazy.map(value).erased, "changes": verification.changes.lazy.map(value).erased,
      ])
  }

  package static func bytes(for changes: [ChangeImpact]) -> [UInt8] {
    document([:], lists: ["changes": changes.lazy.map(value).erased])
  }

  package static func bytes(for coverage: Coverage) -> [UInt8] {
    let summary = Value(object: [
      "operations": Value(coverage.operations.count),
      "withoutContract": Value(coverage.operations.count { $0.contracts == 0 }),
      "tried": Value(coverage.tried), "total": Value(coverage.total), "percent": Value(.number(coverage.percentText)),
    ])
    return document(["summary": summary], lists: ["operations": coverage.operations.lazy.map(value).erased])
  }

  /// Each item of a list goes on a line of its own, and is built only as it is written.
  private static func document(
    _ entries: KeyValuePairs<String, Value>, lists: KeyValuePairs<String, AnySequence<Value>>
  ) -> [UInt8] {
    var output = Array("{\n  \"version\": \(version.json)".utf8)
    for (key, value) in entries { output += ",\n  \"\(key)\": \(value.json)".utf8 }
    for (key, items) in lists {
      output += ",\n  \"\(key)\": [".utf8
      var isEmpty = true
      for item in items {
        output += (isEmpty ? "\n    " : ",\n    ").utf8
        output += item.jsonBytes()
        isEmpty = false
      }
      output += (isEmpty ? "]" : "\n  ]").utf8
    }
    return output + "\n}\n".utf8
  }

  private static func value(for result: CaseResult) -> Value {
    Value(object: [
      "project": result.project.map(Value.init), "kind": Value(result.kind.rawValue), "name": Value(result.name),
      "file": Value(result.file),
      "line": Value(result.position.line),
      "status": Value(result.status.rawValue), "checkedAgainst": Value(result.checkedAgainst.rawValue),
      "pairedWith": result.pairedWith.map(Value.init),
      "reason": result.status == .skipped ? result.skipReason.map(Value.init) : nil,
      "findings": Value(result.findings.map { $0.value(orAt: (result.file, result.position)) }),
    ])
  }

  private static func value(for impact: ChangeImpact) -> Value {
    let change = impact.change
    return Value(object: [
      "project": impact.project.map(Value.init), "kind": Value(change.kind.rawValue),
      "severity": Value(change.severity.rawValue),
      "coordinate": Value(change.coordinate.description),
      "message": Value(change.message), "affects": Value(impact.affectedNames.map(Value.init)),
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
    ])
  }
}

extension Sequence {
  fileprivate var erased: AnySequence<Element> { AnySequence(self) }
}

extension ChangeImpact {
  /// A contract often has its operation's name, which is listed once.
  var affectedNames: [String] {
    var seen: Set<String> = []
    return affects.filter { seen.insert($0).inserted }
  }
}
