import GraphQLSyntax

/// What the values of a scalar look like.
package enum ScalarFormat: Sendable {
  case string, int, float, boolean, object, date, dateTime, uri, uuid
  /// Strings that match a regular expression. The matcher comes from the caller, since this module has no Foundation.
  case pattern(String, matches: @Sendable (String) -> Bool)

  /// The formats that a configuration can name.
  package static let named: KeyValuePairs<String, ScalarFormat> = [
    "string": .string, "int": .int, "float": .float, "boolean": .boolean, "object": .object, "date": .date,
    "date-time": .dateTime, "uri": .uri, "uuid": .uuid,
  ]

  package var phrase: String {
    switch self {
    case .string: "a string"
    case .int: "a whole number"
    case .float: "a number"
    case .boolean: "true or false"
    case .object: "an object"
    case .date: "a date such as \"2025-01-31\""
    case .dateTime: "a date and time such as \"2025-01-31T09:30:00Z\""
    case .uri: "an absolute URI"
    case .uuid: "a UUID"
    case .pattern(let pattern, _): "a string that matches \(pattern)"
    }
  }

  package func accepts(_ value: Value) -> Bool {
    switch (self, value.kind) {
    case (.string, .string), (.boolean, .boolean), (.object, .object): true
    case (.int, .number(let text)): value.integer != nil || text.utf8.allSatisfy { $0.isDigit || $0 == "-" }
    case (.float, .number(let text)): Double(text)?.isFinite == true
    case (.date, .string(let text)): Self.isDate(Array(text.utf8))
    case (.dateTime, .string(let text)): Self.isDateTime(Array(text.utf8))
    case (.uri, .string(let text)): Self.isURI(Array(text.utf8))
    case (.uuid, .string(let text)): Self.fits(text.utf8, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx")
    case (.pattern(_, let matches), .string(let text)): matches(text)
    default: false
    }
  }

  /// In `mask`, 9 stands for a digit and x for a hexadecimal one.
  private static func fits(_ text: some Sequence<UInt8>, _ mask: String) -> Bool {
    text.elementsEqual(mask.utf8) { byte, wanted in
      wanted == "9" ? byte.isDigit : wanted == "x" ? byte.hexValue != nil : byte == wanted
    }
  }

  private static func number(_ digits: ArraySlice<UInt8>) -> Int { digits.reduce(0) { $0 * 10 + Int($1 - 0x30) } }

  private static func isDate(_ text: [UInt8]) -> Bool {
    guard fits(text, "9999-99-99") else { return false }
    let (year, month, day) = (number(text[0..<4]), number(text[5..<7]), number(text[8..<10]))
    let isLeap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
    let days = month == 2 ? (isLeap ? 29 : 28) : [4, 6, 9, 11].contains(month) ? 30 : 31
    return (1...12).contains(month) && (1...days).contains(day)
  }

  /// RFC 3339, section 5.6.
  private static func isDateTime(_ text: [UInt8]) -> Bool {
    guard text.count >= 20, isDate(Array(text[..<10])), text[10] | 0x20 == "t", fits(text[11..<19], "99:99:99"),
      number(text[11..<13]) < 24, number(text[14..<16]) < 60, number(text[17..<19]) <= 60
    else { return false }
    var zone = text[19...]
    if text[19] == ".", text.count > 20, text[20].isDigit { zone = text[20...].drop(while: \.isDigit) }
    if fits(zone, "Z") || fits(zone, "z") { return true }
    return (fits(zone, "+99:99") || fits(zone, "-99:99")) && number(zone.dropFirst().prefix(2)) < 24
      && number(zone.suffix(2)) < 60
  }

  private static func isURI(_ text: [UInt8]) -> Bool {
    guard let colon = text.firstIndex(of: 0x3A), text[0].isLetter else { return false }
    return text[..<colon].allSatisfy { $0.isLetter || $0.isDigit || $0 == "+" || $0 == "-" || $0 == "." }
      && text.allSatisfy { $0 > 0x20 }
  }
}

extension Dialect {
  /// Whether `value` is a string with a hole in it, and the type has strings among its values.
  func mayAccept(openText value: Value, as type: NamedType) -> Bool {
    guard value.isOpenText, !type.kind.isComposite else { return false }
    switch scalars[type.name] {
    case .int, .float, .boolean, .object: return false
    default: return ![.int, .float, .boolean].contains(type.name)
    }
  }

  /// What the scalar takes, if `value` isn't that. These are the rules for results; inputs differ only for `ID`.
  package func expectation(unmetBy value: Value, scalar: Name) -> String? {
    if scalar == .string || scalar == .id { return value.string == nil ? "a string" : nil }
    if scalar == .boolean { return value.boolean == nil ? "true or false" : nil }
    if scalar == .int {
      guard let integer = value.integer, Int32(exactly: integer) != nil else {
        return ScalarFormat.int.accepts(value) ? "a whole number that fits 32 bits" : "a whole number"
      }
      return nil
    }
    guard let format = scalar == .float ? .float : scalars.isEmpty ? nil : scalars[scalar] else { return nil }
    return format.accepts(value) ? nil : format.phrase
  }
}
