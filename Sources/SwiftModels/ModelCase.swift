import ContractBase
import ContractCore
import ContractFiles

/// One of the app's types, as a case of a run.
package struct ModelCase: Sendable {
  package var name: String
  package let location: Location
  /// The files of the operations that reach it.
  var operationFiles: Set<Files.Identity> = []
  /// The worst of each property's.
  package internal(set) var findings = JudgedFindings()
  /// The others, which count once a baseline has excused those.
  package internal(set) var hidden = JudgedFindings()
  /// Where a `?` mends one of its errors.
  package internal(set) var optionalMarks: [(finding: Finding, place: Location)] = []
}

/// Gathers what every operation's reading says of each type.
struct ModelCaseBuilder {
  private struct Cause: Hashable {
    let code: FindingCode
    let detail: String?
  }

  /// One fault of a property, and the operations that bring it.
  private struct Occurrence {
    let fault: ModelFault
    let model: String
    var operations: [AppOperation]
  }

  private var types: [TypeDeclaration] = []
  private var files: [TypeDeclaration: Set<Files.Identity>] = [:]
  private var properties: [TypeDeclaration?: Set<ModelProperty>] = [:]
  private var occurrences: [ModelProperty: [Occurrence]] = [:]
  private var positions: [ModelProperty: [Cause: Int]] = [:]

  /// `set` has the properties that some operation sets.
  mutating func add(_ reading: ModelReading, of app: AppOperation, by model: String, set: Set<ModelProperty>) {
    for type in reading.types {
      if files[type] == nil { types.append(type) }
      files[type, default: []].insert(app.place.file)
    }
    for fault in reading.faults + reading.neverSet.filter({ !set.contains($0.property) }) {
      let property = fault.property
      let cause = Cause(code: fault.finding.code, detail: fault.finding.detail)
      properties[property.owner, default: []].insert(property)
      guard let known = positions[property]?[cause] else {
        positions[property, default: [:]][cause] = occurrences[property]?.count ?? 0
        occurrences[property, default: []].append(Occurrence(fault: fault, model: model, operations: [app]))
        continue
      }
      if occurrences[property]?[known].operations.last !== app { occurrences[property]?[known].operations.append(app) }
    }
  }

  func cases(titled title: (TypeDeclaration) -> String, under rules: Rules) -> [ModelCase] {
    types.sorted { ($0.file, $0.site.position) < ($1.file, $1.site.position) }.map { type in
      var result = ModelCase(name: title(type), location: type.location, operationFiles: files[type] ?? [])
      for property in (properties[type] ?? []).sorted(by: { $0.location.span.start < $1.location.span.start }) {
        let all = (occurrences[property] ?? []).map { (fault: $0.fault, judged: rules.judge([Self.finding(for: $0)])) }
        let worst = all.indices.best { all[$0].judged.count + all[$0].judged.errors.count }.first
        for (index, (fault, judged)) in all.enumerated() {
          if index == worst { result.findings += judged } else { result.hidden += judged }
          if fault.needsOptional, let error = judged.errors.first, let place = property.typeEnd,
            result.optionalMarks.last?.place != place
          {
            result.optionalMarks.append((error, place))
          }
        }
      }
      return result
    }
  }

  private static func finding(for occurrence: Occurrence) -> Finding {
    let first = occurrence.operations[0].operation
    let others = occurrence.operations.dropFirst().filter { $0.role != .variant }.map(\.operation.title)
    let also = others.isEmpty ? "" : "; also to \(listed(others, "and", limit: 5))"
    return occurrence.fault.finding.noting(
      "\(occurrence.model) reads the reply to \(first.title)\(also)", at: first.definition.location.resolved)
  }
}
