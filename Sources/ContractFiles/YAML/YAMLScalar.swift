import ContractBase

/// The YAML 1.2 core schema (section 10.3): what an unquoted scalar means.
enum YAMLScalar {
  private static let tagPrefix = "tag:yaml.org,2002:"

  static let olderBooleans = ["yes": true, "on": true, "no": false, "off": false]

  private static let nonFinite = Set(
    ["inf", "Inf", "INF", "nan", "NaN", "NAN"].flatMap { [".\($0)", "-.\($0)", "+.\($0)"] })

  static func kind(ofPlain text: String, at location: @autoclosure () -> Location) throws -> Value.Kind {
    if let kind = kind(ofPlain: text) { return kind }
    throw Finding(.invalidYAML, "JSON has no number \(text); quote it to mean a string", at: location())
  }

  /// Nil for a number that JSON lacks.
  static func kind(ofPlain text: String) -> Value.Kind? {
    guard let first = text.utf8.first else { return .null }
    if first.isDigit || first == "-" || first == "+" || first == "." {
      if let number = number(text) { return .number(number) }
      return text.utf8.count <= 5 && nonFinite.contains(text) ? nil : .string(text)
    }
    guard text.utf8.count <= 5 else { return .string(text) }
    switch text {
    case "null", "~", "Null", "NULL": return .null
    case "true", "True", "TRUE": return .boolean(true)
    case "false", "False", "FALSE": return .boolean(false)
    default: return .string(text)
    }
  }

  static func kind(of text: String, tagged tag: String, at location: Location) throws -> Value.Kind {
    if tag == "!" || tag == tagPrefix + "str" || tag == tagPrefix + "timestamp" { return .string(text) }
    let kind = try kind(ofPlain: text, at: location)
    switch (tag.hasPrefix(tagPrefix) ? tag.dropFirst(tagPrefix.count) : "", kind) {
    case ("int", .number), ("float", .number), ("bool", .boolean), ("null", .null): return kind
    default:
      let advice = text.isEmpty && tag.hasPrefix("!") ? "; text that starts with ! needs quotes" : ""
      throw Finding(.invalidYAML, "the tag \(tag) is unknown, or doesn't fit this value\(advice)", at: location)
    }
  }

  static func checkCollectionTag(_ tag: String, at location: Location) throws {
    guard !["!", tagPrefix + "map", tagPrefix + "seq"].contains(tag) else { return }
    throw Finding(.invalidYAML, "the tag \(tag) is unknown", at: location)
  }

  /// The number in JSON's syntax: the same text, unless only YAML can spell it that way.
  private static func number(_ text: String) -> String? {
    let bytes = text.utf8
    if bytes.first != UInt8(ascii: "0") || bytes.count == 1, bytes.allSatisfy(\.isDigit) { return text }
    for (prefix, radix) in [("0x", 16), ("0o", 8)] where bytes.starts(with: prefix.utf8) {
      return bytes.dropFirst(2).first?.hexValue == nil
        ? nil : UInt64(text.dropFirst(2), radix: radix).map { String($0) }
    }
    var rest = Array(bytes)[...]
    func skip(_ characters: String) -> UInt8? {
      rest.first.map(characters.utf8.contains) == true ? rest.popFirst() : nil
    }
    func digits() -> ArraySlice<UInt8> {
      let digits = rest.prefix(while: \.isDigit)
      rest = rest.dropFirst(digits.count)
      return digits
    }
    let sign = skip("+-")
    let whole = digits()
    let fraction = skip(".").map { _ in digits() }
    guard !whole.isEmpty || fraction?.isEmpty == false else { return nil }
    let exponent = rest
    if skip("eE") != nil {
      _ = skip("+-")
      guard !digits().isEmpty else { return nil }
    }
    guard rest.isEmpty else { return nil }
    let significant = whole.drop { $0 == "0" }
    return (sign == UInt8(ascii: "-") ? "-" : "") + (significant.isEmpty ? "0" : significant.text)
      + (fraction.map { $0.isEmpty ? ".0" : "." + $0.text } ?? "") + exponent.text
  }
}
