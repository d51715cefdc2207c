import ContractBase

/// One change to a body, not yet turned into text.
struct Mend: Sendable {
  enum Action: Sendable {
    case add(Name, Value, to: Value)
    case rename(Value.Member, to: Name)
    case drop(Value.Member, from: Value)
    case replace(Value, with: Value)
    case removeComma(Span)
  }

  /// How a body is written.
  struct Notation: Sendable {
    enum Quoting: Sendable {
      case single, double, block, plain

      init(firstByte: UInt8) {
        self =
          firstByte == "'"
          ? .single : firstByte == "\"" ? .double : firstByte == "|" || firstByte == ">" ? .block : .plain
      }
    }

    var isJSON = true
    /// Whether the JSON is the value of a Swift string.
    var isSwift = false
    /// The style of the YAML string that holds the body, if one does.
    var quoting: Quoting?
  }

  let action: Action
  /// The text that the action's spans refer to.
  let source: Source
  let finding: Finding
  let notation: Notation
  /// Whether it may change what the body says, and not only how.
  var isGuess: Bool
  /// For a renamed key, that the new one is missing.
  var absence: Finding?

  /// All that it mends.
  var findings: [Finding] { [finding] + (absence.map { [$0] } ?? []) }

  /// The text that it takes out or writes anew.
  var lostSpan: Span? {
    switch action {
    case .add: nil
    case .drop(let member, _): Span(member.keySpan.start, max(member.keySpan.end, member.value.span.end))
    case .rename, .replace, .removeComma: location.span
    }
  }

  /// The strings that it takes out or writes anew.
  var lostStrings: [String] {
    func strings(in value: Value) -> [String] {
      value.string.map { [$0] } ?? (value.items ?? value.members?.map(\.value) ?? []).flatMap(strings)
    }
    switch action {
    case .add, .removeComma: return []
    case .rename(let member, _): return [member.key.description]
    case .drop(let member, _):
      return (member.key.isReserved ? [] : [member.key.description]) + strings(in: member.value)
    case .replace(let old, _): return strings(in: old)
    }
  }

  var location: Location {
    switch action {
    case .add(_, _, let object): source[object.span]
    case .rename(let member, _), .drop(let member, _): source[member.keySpan]
    case .replace(let value, _): source[value.span]
    case .removeComma(let span): source[span]
    }
  }

  /// What mends at one place must share to be the same mend.
  var signature: String {
    switch action {
    case .add(let key, _, _): "add \(key)"
    case .rename(_, let key): "rename \(key)"
    case .drop: "drop"
    case .replace(_, let value): "replace \(value.json)"
    case .removeComma: "comma"
    }
  }

  /// What is taken out is quoted in full, so that it can be put back.
  var summary: String {
    let path = finding.path?.dotted ?? ""
    switch action {
    case .add(_, let value, _):
      return "added \(path), with the \(isGuess ? "invented " : "")value \(value.json.shortened(to: 200))"
    case .rename(_, let key): return "renamed \(path) to \(key)"
    case .drop(let member, _):
      return "dropped \(path), which was \(member.value.typedText(in: source) ?? member.value.json)"
    case .replace(let old, let new):
      return "changed \(path) from \(old.typedText(in: source) ?? old.json) to \(new.json.shortened(to: 200))"
    case .removeComma: return "removed a trailing comma"
    }
  }
}
