import ContractBase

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

  var hasStrings: Bool {
    switch self {
    case .int, .float, .boolean, .object: false
    case .string, .date, .dateTime, .uri, .uuid, .pattern: true
    }
  }

  package func accepts(_ value: Value) -> Bool {
    switch (self, value.kind) {
    case (.string, .string), (.boolean, .boolean), (.object, .object): true
    case (.int, .number(let text)): value.integer != nil || text.utf8.allSatisfy { $0.isDigit || $0 == "-" }
    case (.float, .number(let text)): Double(text)?.isFinite == true
    case (.date, .string(let text)): TimeText.isDate(Array(text.utf8))
    case (.dateTime, .string(let text)): TimeText.isDateTime(Array(text.utf8))
    case (.uri, .string(let text)): Self.isURI(Array(text.utf8))
    case (.uuid, .string(let text)): Self.fits(text.utf8, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx")
    case (.pattern(_, let matches), .string(let text)): matches(text)
    default: false
    }
  }

  /// In `mask`, 9 stands for a digit and x for a hexadecimal one.
  static func fits(_ text: some Sequence<UInt8>, _ mask: String) -> Bool {
    text.elementsEqual(mask.utf8) { (byte: UInt8, wanted: UInt8) -> Bool in
      switch wanted {
      case "9": byte.isDigit
      case "x": byte.hexValue != nil
      default: byte == wanted
      }
    }
  }

  private static func isURI(_ text: [UInt8]) -> Bool {
    guard let colon = text.firstIndex(of: 0x3A), text[0].isLetter else { return false }
    return text[..<colon].allSatisfy { $0.isLetter || $0.isDigit || $0 == "+" || $0 == "-" || $0 == "." }
      && text.allSatisfy { $0 > 0x20 }
  }
}

extension Conventions {
  /// Whether `value` is a string with a hole in it, and the type has strings among its values.
  func mayAccept(openText value: Value, as type: NamedType) -> Bool {
    guard value.isOpenText, !type.kind.isComposite else { return false }
    return scalars[type.name]?.hasStrings ?? specification(of: type)?.hasStrings
      ?? ![.int, .float, .boolean].contains(type.name)
  }

  /// Whether it is a custom scalar of which neither the configuration nor its `@specifiedBy` gives a format.
  package func takesAnyValue(_ type: NamedType) -> Bool {
    type.isCustomScalar && scalars[type.name] == nil && specification(of: type) == nil
  }

  /// What the scalar's URL settles, unless the configuration gives a format, or an example of another form.
  func specification(of scalar: NamedType) -> ScalarSpecification? {
    guard let specification = scalar.specification, scalars[scalar.name] == nil else { return nil }
    return examples[scalar.name].map(specification.accepts) == false ? nil : specification
  }

  /// What the scalar takes, if `value` isn't that. These are the rules for results; inputs differ only for `ID`.
  func expectation(unmetBy value: Value, of scalar: NamedType) -> String? {
    guard !scalar.isBuiltIn, let specification = specification(of: scalar) else {
      return expectation(unmetBy: value, scalar: scalar.name)
    }
    guard !specification.accepts(value) else { return nil }
    return "\(specification.phrase) (by its @specifiedBy, which `scalars` in .contracts.yml overrides)"
  }

  /// The same, by the name alone: for a built-in scalar, or one that is configured.
  package func expectation(unmetBy value: Value, scalar: Name) -> String? {
    if scalar == .string || scalar == .id { return value.string == nil ? "a string" : nil }
    if scalar == .boolean { return value.boolean == nil ? "true or false" : nil }
    if scalar == .int {
      guard let integer = value.integer, Int32(exactly: integer) != nil else {
        return ScalarFormat.int.accepts(value) ? "a whole number that fits 32 bits" : "a whole number"
      }
      return nil
    }
    guard let format = scalar == .float ? .float : scalars[scalar] else { return nil }
    return format.accepts(value) ? nil : format.phrase
  }
}
