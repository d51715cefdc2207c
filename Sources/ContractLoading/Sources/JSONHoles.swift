import ContractBase

/// Parses JSON that has holes. One that stands for a value becomes a variable, which fits any type.
struct JSONHoles {
  /// The holes that may hold any number of an object's members.
  private(set) var hidingMembers: [Location] = []
  private var text: HoledText
  private var brackets: [UInt8] = []
  /// The first byte of the last token.
  private var previous: UInt8 = 0

  init(_ source: Source) { text = HoledText(source) }

  mutating func parse() throws -> ValueDocument {
    guard text.bytes.contains(where: \.isHole) else { return try JSONParser.parse(text.source) }
    var offset = 0
    while offset < text.bytes.count { offset = try read(at: offset) }
    var document = try JSONParser.parse(text.finish())
    document.root = Self.opening(document.root)
    return document
  }

  private var isInObject: Bool { brackets.last == UInt8(ascii: "{") }

  /// Reads one token, and returns its end.
  private mutating func read(at start: Int) throws -> Int {
    let byte = text.bytes[start]
    var end = start + 1
    guard !byte.isWhitespace else { return end }
    var token = byte
    if byte == "\"" {
      end = text.endOfString(at: start)
      if isInObject, previous != ":", text.hole(in: start..<end) != nil {
        try text.replace(start..<end, with: "\"\(text.name())\"")
      } else {
        try text.replaceHoles(in: start..<end, with: Hole.text)
      }
    } else if byte == "{" || byte == "[" {
      brackets.append(byte)
    } else if byte == "}" || byte == "]" {
      _ = brackets.popLast()
    } else if byte != ",", byte != ":" {
      end = text.bytes[end...].prefix { $0.continuesName || $0.isHole || $0 == "." }.endIndex
      if let hole = text.hole(in: start..<end) {
        let standIn = standIn(for: hole, before: text.next(from: end))
        try text.replace(start..<end, with: standIn)
        if standIn.hasSuffix(",") { token = UInt8(ascii: ",") }
      }
    }
    previous = token
    return end
  }

  /// A hole among members or items may bring its own commas.
  private mutating func standIn(for hole: Location, before next: UInt8) -> String {
    guard !brackets.isEmpty else { return " " }
    let value = "\"\(Hole.name)\""
    let lead = "{[,:".utf8.contains(previous) ? "" : ","
    let tail = "}],".utf8.contains(next) ? "" : ","
    guard isInObject, previous != ":" else { return lead + value + tail }
    guard next != ":" else { return "\"\(text.name())\"" }
    hidingMembers.append(hole)
    return "\(lead)\"\(text.name(forSeveral: true))\":null\(tail)"
  }

  private static func opening(_ value: Value) -> Value {
    switch value.kind {
    case .string(Hole.name): Value(.variable(Name(Hole.name)), value.span)
    case .list(let items): Value(.list(items.map(opening)), value.span)
    case .object(let members):
      Value(.object(members.map { Value.Member($0.key, opening($0.value), keySpan: $0.keySpan) }), value.span)
    default: value
    }
  }
}
