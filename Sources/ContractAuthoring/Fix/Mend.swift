import GraphQLSyntax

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
    case .drop(let member, _): return "dropped \(path), which was \(member.value.json)"
    case .replace(let old, let new):
      return "changed \(path) from \(old.typedText(in: source) ?? old.json) to \(new.json.shortened(to: 200))"
    case .removeComma: return "removed a trailing comma"
    }
  }
}
