import ContractBase

/// What the made-up values of a field look like: as its scalar is configured or specified, or else as its names suggest.
enum ScalarStyle: Sendable {
  /// One for each place, so that no cache takes two objects for one.
  case identifier, numericIdentifier, uuid
  case prefixedIdentifier(String)
  /// A prefix, and then digits up to a length.
  case paddedIdentifier(String, length: Int)
  /// These count the items of a list.
  case text, integer, integerText, url, email
  case constant(Value)

  private static let integers: Set<String> = ["int", "integer", "long", "short", "byte", "uint"]
  private static let decimals: Set<String> = ["decimal", "money", "numeric", "amount", "price"]
  /// A Boolean with one of these in its name is false, so that paging ends, and what is made up is there to be shown.
  private static let negatives: Set<String> = [
    "has", "more", "deleted", "removed", "archived", "trashed", "hidden", "disabled", "locked", "blocked", "suspended",
    "expired", "failed", "error",
  ]
  static let date = Value("2025-01-31")
  static let dateTime = Value("2025-01-31T09:30:00Z")
  /// By the last word of a name that has one of them.
  private static let texts = [
    "color": "#336699", "colour": "#336699", "currency": "USD", "country": "US", "locale": "en-US",
    "phone": "+12025550100",
    "duration": "PT1H", "timezone": "UTC", "base64": "AQID",
  ]

  init(of scalar: NamedType, field: Name, conventions: Conventions) {
    let fieldWords = field.description.lowercasedWords
    let isIdentifier = ["id", "ids"].contains(fieldWords.last)
    if let format = conventions.scalars[scalar.name] {
      self = Self.style(for: format, field: fieldWords, isIdentifier: isIdentifier)
    } else if let specification = conventions.specification(of: scalar) {
      self = (isIdentifier ? specification.identifierStyle : nil) ?? specification.style
    } else if scalar.name == .id {
      self = .identifier
    } else if let format = [Name.int: ScalarFormat.int, .float: .float, .boolean: .boolean][scalar.name] {
      self = Self.style(for: format, field: fieldWords, isIdentifier: isIdentifier)
    } else if scalar.name == .string {
      self =
        isIdentifier || fieldWords.last == "cursor"
        ? .identifier
        : fieldWords.last == "at" ? .constant(Self.dateTime) : Self.style(ofText: fieldWords.suffix(1)) ?? .text
    } else {
      self =
        Self.style(ofCustom: scalar, isIdentifier: isIdentifier, conventions: conventions)
        ?? (isIdentifier ? .identifier : .text)
    }
  }

  private static func style(for format: ScalarFormat, field: [String], isIdentifier: Bool) -> ScalarStyle {
    switch format {
    case .int: isIdentifier ? .numericIdentifier : field == ["total", "count"] ? .constant(Value(2)) : .integer
    case .float: .constant(Value(.number("1.5")))
    case .boolean: .constant(Value(.boolean(negatives.isDisjoint(with: field))))
    case .object: .constant(Value(.object([])))
    case .date: .constant(date)
    case .dateTime: .constant(dateTime)
    case .uri: .url
    case .uuid: .uuid
    case .pattern(let pattern, _): .constant(Value(PatternSample.text(matching: pattern)))
    case .string: isIdentifier ? .identifier : .text
    }
  }

  private static func style(ofText words: ArraySlice<String>) -> ScalarStyle? {
    for word in words.reversed() {
      if ["url", "urls", "uri", "link", "href"].contains(word) { return .url }
      if ["email", "emails"].contains(word) { return .email }
      if ["uuid", "guid"].contains(word) { return .uuid }
      if word == "date" { return .constant(date) }
      if let text = texts[word] { return .constant(Value(text)) }
    }
    return nil
  }

  private static func style(ofCustom scalar: NamedType, isIdentifier: Bool, conventions: Conventions) -> ScalarStyle? {
    let name = scalar.name.description.lowercased()
    let words = scalar.name.description.lowercasedWords.map { String($0.prefix { $0.isLetter }) }
    let description = Set(scalar.definition.description?.text.lowercasedWords ?? [])
    // Servers differ in whether they quote large numbers. Apollo iOS takes a custom scalar for a string until told otherwise.
    let isQuoted = !description.isDisjoint(with: ["string", "strings"]) || conventions.client == .apolloIOS
    if let style = wellKnown[name] { return style }
    if let (prefix, length) = ["objectid": ("", 24), "ulid": ("", 26), "cuid": ("c", 25), "cuid2": ("c", 24)][name] {
      return .paddedIdentifier(prefix, length: length)
    }
    // Hasura's scalars have PostgreSQL's names, in lower case.
    if scalar.name.isSpelled("timestamp") { return .constant(Value("2025-01-31T09:30:00")) }
    if scalar.name.isSpelled("time") { return .constant(Value("09:30:00")) }
    if name == "smallint" { return .integer }
    if name == "byte", description.contains("buffer") { return .constant(Value("010203")) }
    if words.contains(where: integers.contains) || name == "bigint" {
      if words.first == "negative" || words.starts(with: ["non", "positive"]) { return .constant(Value(-1)) }
      return isIdentifier ? (isQuoted ? .identifier : .numericIdentifier) : isQuoted ? .integerText : .integer
    }
    if words.contains(where: decimals.contains) { return .constant(isQuoted ? Value("9.99") : Value(.number("9.99"))) }
    if words.contains("float") || words.contains("double") { return .constant(Value(.number("1.5"))) }
    if words.contains("boolean") { return .constant(Value(.boolean(true))) }
    if name == "awsjson" || name == "jsonstring" { return .constant(Value("{}")) }
    if name.hasPrefix("json") || name.hasSuffix("json") || words.last == "map" { return .constant(Value(.object([]))) }
    if ["datetime", "timestamp", "timestamptz", "instant", "isostring"].contains(where: name.hasSuffix)
      || words.starts(with: ["date", "time"])
    {
      let isEpoch = name == "awstimestamp" || !description.isDisjoint(with: ["epoch", "unix"])
      return .constant(isEpoch ? Value(1_738_315_800 * (description.contains("milliseconds") ? 1000 : 1)) : dateTime)
    }
    if name.hasSuffix("time") { return .constant(words.count == 1 ? dateTime : Value("09:30:00Z")) }
    return style(ofText: words[...]) ?? style(ofText: [String(name.dropFirst(name.hasPrefix("aws") ? 3 : 0))])
  }

  func value(named name: Name, at path: [PathStep], salt: UInt64) -> Value {
    var serial: Int { path.reduce(1) { last, step in if case .index(let index) = step { index + 1 } else { last } } }
    /// From 1, and the same in every process.
    func number(below limit: Int) -> Int {
      path.isEmpty
        ? 1 : 1 + Int((Array((path.dotted + (salt == 0 ? "" : " \(salt).")).utf8).stableHash >> 8) % UInt64(limit - 1))
    }
    switch self {
    case .identifier: return Value(String(number(below: 1_000_000_000_000)))
    case .prefixedIdentifier(let prefix): return Value(prefix + String(number(below: 1_000_000_000_000)))
    case .paddedIdentifier(let prefix, let length):
      let digits = String(number(below: 1_000_000_000_000))
      return Value(prefix + String(repeating: "0", count: length - prefix.count - digits.count) + digits)
    case .numericIdentifier: return Value(number(below: Int(Int32.max)))
    case .uuid:
      return Value(
        "00000000-0000-4000-8000-" + String(1_000_000_000_000 + number(below: 1_000_000_000_000)).dropFirst())
    case .text: return Value("\(name) \(serial)")
    case .integer: return Value(serial)
    case .integerText: return Value(String(serial))
    // RFC 2606 keeps `.invalid` from ever being a real host.
    case .url: return Value("https://example.invalid/\(name)/\(serial)")
    case .email: return Value("user\(serial)@example.invalid")
    case .constant(let value): return value
    }
  }
}
