import GraphQLSyntax

/// Checks what surrounds a reply's data: its top-level keys, and its `errors` (specification, section 7.1).
struct Envelope {
  let body: ValueDocument
  let needsEnvelope: Bool
  private(set) var findings: [Finding] = []

  /// Those of the specification, and those that the first part of an incremental reply has.
  private static let keys = ["data", "errors", "extensions", "hasNext", "pending", "incremental", "completed"].map(
    Name.init)

  init(body: ValueDocument, needsEnvelope: Bool) {
    self.body = body
    self.needsEnvelope = needsEnvelope
  }

  /// Checks the envelope, and returns the value that stands for the root object, if there is one.
  mutating func data(selectedBy operation: ResolvedOperation?) -> (value: Value, path: [PathStep])? {
    let root = body.root
    let (data, errors) = (root[.data], root[.errors])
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
    if members.count > 1 { checkOtherKeys(members) }
    if let errors { check(errors: errors, beside: data, selectedBy: operation) }
    let hasErrors = errors.map { !$0.isNull && $0.items?.isEmpty != true } ?? false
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
      guard !Self.keys.contains(member.key) else { continue }
      let hint = findings.count < 100 ? Suggestions.hint(for: member.key, among: Self.keys.prefix(3)) : ""
      let path = [PathStep.key(member.key)]
      report(
        Value(.null, member.keySpan), path, "\(path.dotted) has no meaning beside data and errors\(hint)", .warning)
    }
  }

  private mutating func check(errors: Value, beside data: Value?, selectedBy operation: ResolvedOperation?) {
    guard let entries = errors.items, !entries.isEmpty else {
      if !errors.isNull, errors.items == nil {
        report(errors, [.key(.errors)], "errors is \(errors.summary), but must be a list")
      } else if data?.isNull == false {
        report(errors, [.key(.errors)], "a reply with no errors leaves the key out", .warning)
      }
      return
    }
    for (index, entry) in entries.enumerated() {
      let path: [PathStep] = [.key(.errors), .index(index)]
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
      if let value = entry["path"], !value.isNull, let complaint = complaint(about: value, data, operation) {
        report(value, path + [.key(Name("path"))], "\(path.dotted).path \(complaint)")
      }
    }
  }

  private func isLocation(_ value: Value) -> Bool { value["line"]?.integer != nil && value["column"]?.integer != nil }

  private func complaint(about path: Value, _ data: Value?, _ operation: ResolvedOperation?) -> String? {
    guard let steps = path.items, steps.allSatisfy({ $0.string != nil || ($0.integer ?? -1) >= 0 }) else {
      return "must be a list of response keys and list indices"
    }
    // With no data, execution never began, and some servers then give a path into the document instead.
    guard var value = data else { return nil }
    var sets = operation.map { [$0.definition.selectionSet] }
    for step in steps {
      if let key = step.string.map(Name.init) {
        if value.items != nil { return "has the key \(key) where data has a list" }
        if let operation, let parents = sets {
          let fields = operation.fragments.fields(in: parents)
          guard fields.contains(where: { $0.key == key }) else {
            return
              "names \(key), which isn't selected there\(Suggestions.hint(for: key, among: Set(fields.map(\.key))))"
          }
          sets = fields.filter { $0.key == key }.compactMap(\.selectionSet)
        }
        value = value[key] ?? Value(.null)
      } else if let index = step.integer, !value.isNull {
        guard let items = value.items else { return "has the index \(index) where data has \(value.summary)" }
        guard index < items.count else {
          return "has the index \(index), but that list has \(counted(items.count, "item"))"
        }
        value = items[index]
      }
    }
    return nil
  }

  private mutating func checkObject(_ value: Value, _ path: [PathStep]) {
    if !value.isNull, value.members == nil {
      report(value, path, "\(path.dotted) is \(value.summary), but must be an object")
    }
  }

  private mutating func report(_ value: Value, _ path: [PathStep], _ message: String, _ severity: Severity = .error) {
    var finding = Finding(.malformedResponse, message, at: body.source[value.span])
    finding.path = path
    findings.append(finding.with(severity))
  }
}
