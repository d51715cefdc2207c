import ContractBase
import GraphQLSyntax

/// Checks what surrounds a reply's data: its top-level keys, and its `errors` (specification, section 7.1).
struct Envelope {
  let body: ValueDocument
  let needsEnvelope: Bool
  private(set) var findings: [Finding] = []
  private(set) var errorPaths = ErrorPaths()

  /// Those of the specification, and those that the first part of an incremental reply has.
  private static let keys = ["data", "errors", "extensions", "hasNext", "pending", "incremental", "completed"].map(
    Name.init)

  /// Checks the envelope, and returns the value that stands for the root object, if there is one.
  mutating func data(selectedBy operation: ResolvedOperation?) -> (value: Value, path: [PathStep])? {
    let root = body.root
    var data = root[.data]
    let errors = root[.errors]
    if root.members?.isEmpty == true {
      report(root, [], "the body is {}, but a reply needs data or errors")
      return nil
    }
    guard data != nil || errors != nil, let members = root.members else {
      let found = root.members == nil ? "is \(root.summary), with no data or errors" : "has neither data nor errors"
      var finding = Finding(
        .noEnvelope, "the body \(found); a server wraps its result in { \"data\": ... }", at: body.source[root.span])
      finding.path = []
      findings.append(finding.with(needsEnvelope ? .error : .warning))
      return (root, [])
    }
    checkOtherKeys(members)
    data = checkIncrementalKeys(beside: data, selectedBy: operation)
    if let errors { check(errors: errors, at: [.key(.errors)], beside: data, selectedBy: operation) }
    let hasErrors = errors.map { !$0.isNull && $0.items?.isEmpty != true } ?? members.contains(where: \.key.isHole)
    guard let data, !data.isNull else {
      if !hasErrors {
        report(
          data ?? root, [.key(.data)],
          "data is \(data == nil ? "absent" : "null"), so the reply needs errors that say why")
      }
      return nil
    }
    if data.members == nil { report(data, [.key(.data)], "data is \(data.summary), but must be an object or null") }
    return (data, [.key(.data)])
  }

  private mutating func checkOtherKeys(_ members: [Value.Member]) {
    for member in members {
      if member.key == .extensions { checkObject(member.value, [.key(.extensions)]) }
      guard !Self.keys.contains(member.key), !member.key.isHole else { continue }
      let hint = findings.count < 100 ? Suggestions.hint(for: member.key, among: Self.keys.prefix(3)) : ""
      let path = [PathStep.key(member.key)]
      report(
        Value(.null, member.keySpan), path, "\(path.dotted) has no meaning beside data and errors\(hint)", .warning)
    }
  }

  mutating func check(errors: Value, at list: [PathStep], beside data: Value?, selectedBy operation: ResolvedOperation?)
  {
    if errors.hasHole { errorPaths.hasUnplaced = true }
    guard let entries = errors.items, !entries.isEmpty else {
      if !errors.isNull, errors.items == nil {
        report(errors, list, "\(list.dotted) is \(errors.summary), but must be a list")
      } else if data?.isNull == false {
        report(errors, list, "a reply with no errors leaves the key out", .warning)
      }
      return
    }
    for (index, entry) in entries.enumerated() {
      let path = list + [.index(index)]
      guard entry.members != nil else {
        report(entry, path, "\(path.dotted) is \(entry.summary), but must be an object with a message")
        continue
      }
      if entry[.message]?.string == nil {
        report(entry[.message] ?? entry, path + [.key(.message)], "\(path.dotted) needs a message, as a string")
      }
      if let value = entry[.extensions] { checkObject(value, path + [.key(.extensions)]) }
      if let value = entry["locations"], !value.isNull, value.items?.allSatisfy(isLocation) != true {
        report(value, path + [.key(Name("locations"))], "\(path.dotted).locations must be a list of { line, column }")
      }
      guard let value = entry[.path], !value.isNull, !value.hasHole else {
        errorPaths.hasUnplaced = true
        continue
      }
      if let (complaint, severity) = errorPaths.add(value, beside: data, selectedBy: operation) {
        report(value, path + [.key(.path)], "\(path.dotted).path \(complaint)", severity)
      }
    }
  }

  private func isLocation(_ value: Value) -> Bool { value["line"]?.integer != nil && value["column"]?.integer != nil }

  private mutating func checkObject(_ value: Value, _ path: [PathStep]) {
    if !value.isNull, value.members == nil {
      report(value, path, "\(path.dotted) is \(value.summary), but must be an object")
    }
  }

  mutating func report(_ value: Value, _ path: [PathStep], _ message: String, _ severity: Severity = .error) {
    // A hole may hold what is wanted.
    guard !(value.members?.contains(where: \.key.isHole) ?? (value.string == nil && value.hasHole)) else { return }
    var finding = Finding(.malformedResponse, message, at: body.source[value.span])
    finding.path = path
    findings.append(finding.with(severity))
  }
}
