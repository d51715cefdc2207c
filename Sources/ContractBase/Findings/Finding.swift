package enum Severity: String, Sendable {
  case error, warning
}

/// One step from a body's root toward a value.
package enum PathStep: Hashable, Sendable {
  case key(Name)
  case index(Int)
}

extension PathStep {
  /// As a reply's errors and the JSON report write it.
  package var value: Value {
    switch self {
    case .key(let key): Value(key.description)
    case .index(let index): Value(index)
    }
  }
}

extension [PathStep] {
  /// `data.hero.friends[0].name`
  package var dotted: String {
    var text = ""
    for step in self {
      switch step {
      case .key(let key): text += (text.isEmpty ? "" : ".") + (key.isHole ? "…" : key.description.shortened())
      case .index(let index): text += "[\(index)]"
      }
    }
    return text.isEmpty ? "the body" : text
  }

  /// The path without its list indices, which stands for that place in every item.
  package var withoutIndices: [PathStep] { filter { if case .key = $0 { true } else { false } } }
}

/// A part of a schema: `Type`, `Type.member`, `Type.field(argument:)`, `@directive` or `@directive(argument:)`.
package struct Coordinate: Hashable, Sendable, CustomStringConvertible {
  /// Nil for a directive, whose name is the member.
  package var type: Name?
  package var member: Name?
  package var argument: Name?

  package init(_ type: Name?, _ member: Name? = nil, argument: Name? = nil) {
    self.type = type
    self.member = member
    self.argument = argument
  }

  package init(directive: Name) { self.init(nil, directive) }

  /// As one word, which is quicker than three.
  package func hash(into hasher: inout Hasher) {
    hasher.combine(((type?.identity ?? 0) &* 8191 &+ (member?.identity ?? 0)) &* 8191 &+ (argument?.identity ?? 0))
  }

  package subscript(argument argument: Name) -> Coordinate { Coordinate(type, member, argument: argument) }

  package var description: String {
    let owner = type?.description ?? ""
    return owner + (member.map { (type == nil ? "@" : ".") + $0.description } ?? "")
      + (argument.map { "(\($0):)" } ?? "")
  }
}

/// Something wrong, and where. Thrown when it stops the work at hand; otherwise collected.
package struct Finding: Error, Sendable {
  package struct Note: Sendable {
    package var message: String
    package var location: Location?

    package init(_ message: String, at location: Location?) {
      self.message = message
      self.location = location
    }
  }

  package var code: FindingCode
  package var topic: Topic
  package var severity: Severity
  package var message: String
  package var location: Location?
  /// For a finding in a body: the value's path, or the absent key's.
  package var path: [PathStep]?
  package var notes: [Note] = []
  /// The part of the schema that this is about. It ties a type error to the change that caused it.
  package var coordinate: Coordinate?
  /// What is at fault, where neither a path nor a coordinate says: an operation, a fragment, a variable or a key.
  package var culprit: String?
  /// Just what is wrong with the subject, where one code stands for several faults. Baselines store it too.
  package var detail: String?
  /// The errors that this one caused, and stands for.
  package var effects: [Finding] = []
  /// What findings with one cause share, when their messages differ.
  package var cause: String?
  /// Whether its words or its path came from a server, which may have echoed a secret.
  package var quotesServer = false
  /// Whether it only says what can't be checked until a real request comes.
  package private(set) var awaitsRequest = false
  /// Whether a request with `onError: "NULL"` would excuse it.
  package var dependsOnErrorBehavior = false
  var namesWaiver = false

  package init(_ code: FindingCode, _ message: String, at location: Location?, about coordinate: Coordinate? = nil) {
    self.code = code
    self.topic = code.topic
    self.severity = code.defaultSeverity
    self.message = message
    self.location = location
    self.coordinate = coordinate
  }

  /// The finding that was thrown, or one that describes any other error.
  package init(_ error: any Error) {
    self = error as? Finding ?? Finding(.unreadableFile, String(describing: error), at: nil)
  }

  package var isError: Bool { severity == .error }

  /// What tells this from other findings of its code in one case. Baselines store it, so it never follows a message.
  package var subject: String { path?.dotted ?? coordinate?.description ?? culprit ?? "" }

  package func naming(_ culprit: some CustomStringConvertible) -> Finding {
    var finding = self
    finding.culprit = culprit.description
    return finding
  }

  package func about(_ topic: Topic) -> Finding {
    var finding = self
    finding.topic = topic
    return finding
  }

  package func noting(_ message: String, at location: Location?) -> Finding {
    var finding = self
    finding.notes.append(Note(message, at: location))
    return finding
  }

  /// For a fault that keeps `text` from being checked: a baseline's excuse for it then ends when the text changes.
  package mutating func tie(toUnchecked text: [UInt8]) {
    // A checkout may change white space.
    detail = String(text.filter { !$0.isWhitespace }.stableHash, radix: 16)
  }

  package func tied(toUnchecked text: [UInt8]) -> Finding {
    var finding = self
    finding.tie(toUnchecked: text)
    return finding
  }

  package var awaitingRequest: Finding {
    var finding = self
    finding.awaitsRequest = true
    return finding
  }

  package var quotingServer: Finding {
    var finding = self
    finding.quotesServer = true
    return finding
  }

  package func with(_ severity: Severity) -> Finding {
    var finding = self
    finding.severity = severity
    return finding
  }

  /// The finding with its place traced back to the file that the user wrote.
  package var resolved: Finding {
    var finding = self
    finding.location = location?.resolved
    return finding
  }

  /// The finding, placed at `location` if it has no place of its own.
  package func placed(at location: Location?) -> Finding {
    var finding = self
    finding.location = self.location ?? location
    return finding
  }
}

extension [Finding] {
  package var hasErrors: Bool { contains { $0.isError } }

  /// The findings without those that say the same thing at the same place.
  package var distinct: [Finding] {
    guard count > 1 else { return self }
    var seen: Set<PlacedMessage> = []
    return filter { seen.insert(PlacedMessage(message: $0.message, location: $0.location)).inserted }
  }
}

private struct PlacedMessage: Hashable {
  let message: String
  let location: Location?
}
