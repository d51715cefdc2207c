import ContractBase
import GraphQLSyntax

/// What a well-known `@specifiedBy` URL settles about the values of a scalar.
struct ScalarSpecification: Sendable {
  let phrase: String
  /// Whether any of its values is a string.
  var hasStrings = true
  /// How its values are made up; and how for an id, where that differs.
  let style: ScalarStyle
  var identifierStyle: ScalarStyle?
  let accepts: @Sendable (Value) -> Bool
}

extension ScalarSpecification {
  /// Nil if the scalar has no such URL, or one that allows any value, as JSON's does.
  init?(of scalar: TypeDefinition) {
    guard let url = scalar.directives[.specifiedBy]?.arguments[.url]?.string else { return nil }
    let (page, fragment) = Self.parts(of: url)
    guard let known = Self.known(page, fragment: fragment, name: scalar.name.description.lowercased()) else {
      return nil
    }
    self = known
  }

  /// One spelling for each page: no scheme, `www.`, query or extension; and `rfcNUMBER` for any copy of an RFC.
  private static func parts(of url: String) -> (page: String, fragment: String) {
    let pieces = url.lowercased().split(separator: "#", maxSplits: 1, omittingEmptySubsequences: false)
    var steps = pieces[0].prefix { $0 != "?" }.split(separator: "/").drop { $0.hasSuffix(":") }.map(String.init)
    guard let host = steps.first, let last = steps.last else { return ("", "") }
    if let suffix = [".html", ".txt"].first(where: last.hasSuffix) {
      steps[steps.count - 1] = String(last.dropLast(suffix.count))
    }
    if host.hasPrefix("www.") { steps[0] = String(host.dropFirst(4)) }
    let isOfRFCs = [".ietf.org", ".rfc-editor.org"].contains(where: ("." + host).hasSuffix)
    let rfc = isOfRFCs ? steps.last { $0.hasPrefix("rfc") } : nil
    return (rfc ?? steps.joined(separator: "/"), pieces.count > 1 ? String(pieces[1]) : "")
  }

  private static func known(_ page: String, fragment: String, name: String) -> ScalarSpecification? {
    func rest(after prefix: String) -> String? { page.hasPrefix(prefix) ? String(page.dropFirst(prefix.count)) : nil }
    if let entry = rest(after: "scalars.graphql.org/") { return registered(entry) }
    if let entry = rest(after: "the-guild.dev/graphql/scalars/docs/scalars/")
      ?? rest(after: "graphql-scalars.dev/docs/scalars/")
    {
      return ["date-time": dateTime, "date": date, "time": time, "uuid": uuid, "url": url, "email-address": email][
        entry]
    }
    return switch page {
    case "rfc3339": anyTime(named: name)
    case "rfc4122", "rfc9562": uuid
    case "rfc3986", "rfc3987": uriReference
    case "rfc1738", "url.spec.whatwg.org": url
    case "rfc4648": encodedBytes
    case "rfc5322": email
    case "graphql-scalars.com/date-time": dateTimeInMilliseconds
    case "en.wikipedia.org/wiki/iso_8601", "iso.org/iso-8601-date-and-time-format":
      string(like: exampleOfTime(named: name))
    default: citedByGraphQLScalars(page, fragment: fragment)
    }
  }

  /// The specifications at scalars.graphql.org.
  private static func registered(_ entry: String) -> ScalarSpecification? {
    switch entry {
    case "andimarek/date-time": dateTimeInMilliseconds
    case "chillicream/date-time", "apollographql/instant-v0.1": dateTime
    case "andimarek/local-date", "chillicream/date", "chillicream/local-date", "apollographql/localdate-v0.1": date
    case "chillicream/local-date-time", "apollographql/localdatetime-v0.1":
      text("a local date and time", like: "2025-01-31T09:30:00", TimeText.isLocalDateTime)
    case "chillicream/local-time", "apollographql/localtime-v0.1":
      text("a local time", like: "09:30:00", TimeText.isLocalTime)
    case "apollographql/yearmonth-v0.1": text("a year and month", like: "2025-01") { TimeText.isDate($0 + "-01".utf8) }
    case "chillicream/duration", "chillicream/time-span", "alexandrecarlton/accurate-duration":
      text("a duration", like: "PT1H", TimeText.isDuration)
    case "alexandrecarlton/nominal-duration": text("a duration", like: "P1D", TimeText.isDuration)
    case "chillicream/uuid": uuid
    case "chillicream/uri": uriReference
    case "chillicream/url": url
    case "chillicream/base64-string": encodedBytes
    case "chillicream/decimal": Self(.float, style: .constant(Value(.number("9.99"))))
    case "chillicream/byte": integer(Int8.min...Int8.max)
    case "chillicream/short": integer(Int16.min...Int16.max)
    case "chillicream/long", "apollographql/long-v0.1": integer(Int64.min...Int64.max)
    case "chillicream/unsigned-byte": integer(0...UInt8.max)
    case "chillicream/unsigned-short": integer(0...UInt16.max)
    case "chillicream/unsigned-int": integer(0...UInt32.max)
    case "chillicream/unsigned-long": integer(0...UInt64.max)
    case "jakobmerrild/long":
      Self(phrase: "a 64-bit whole number in quotes", style: .integerText, identifierStyle: .identifier) {
        $0.string.map { Int64($0) != nil && !$0.hasPrefix("+") } == true
      }
    default: nil
    }
  }

  /// The pages that the scalars of the npm package graphql-scalars give as their URLs.
  private static func citedByGraphQLScalars(_ page: String, fragment: String) -> ScalarSpecification? {
    switch page {
    case "html.spec.whatwg.org/multipage/input" where fragment == "valid-e-mail-address": email
    case "ecma-international.org/ecma-262" where fragment == "sec-number.issafeinteger":
      integer(-9_007_199_254_740_991...Int64(9_007_199_254_740_991))
    case "en.wikipedia.org/wiki/iso_4217": text("a currency code", like: "USD") { $0.count == 3 }
    case "en.wikipedia.org/wiki/web_colors": string(like: "#336699")
    case "developer.mozilla.org/en-us/docs/web/css/color_value": string(like: "hsl(210, 50%, 40%)")
    case "en.wikipedia.org/wiki/aba_routing_transit_number":
      Self(phrase: "a routing number of nine digits", style: .constant(Value("111000025"))) {
        ($0.string ?? $0.number).map { ScalarFormat.fits($0.utf8, "999999999") } == true
      }
    case "github.com/ericelliott/cuid":
      text("a cuid", style: .prefixedIdentifier("c00000000")) { $0.count > 8 && $0[0] | 0x20 == "c" }
    case "w3.org/tr/did-core":
      text("a DID", style: .prefixedIdentifier("did:example:")) { $0.starts(with: "did:".utf8) }
    default: nil
    }
  }

  private static let date = Self(.date, style: .constant(ScalarStyle.date))
  private static let dateTime = Self(.dateTime, style: .constant(ScalarStyle.dateTime))
  /// Its text asks for three digits of a second, but servers that cite it also take and send others.
  private static let dateTimeInMilliseconds = Self(.dateTime, style: .constant(Value("2025-01-31T09:30:00.000Z")))
  private static let time = text("a time", like: "09:30:00Z", TimeText.isTime)
  private static let uuid = Self(.uuid, style: .uuid)
  private static let url = Self(.uri, style: .url)
  /// RFC 3986 defines relative references too.
  private static let uriReference = text("a URI, with no spaces", style: .url) { $0.allSatisfy { $0 > 0x20 } }
  private static let email = text("an email address", style: .email) { $0.dropFirst().dropLast().contains("@") }
  /// RFC 4648 has several alphabets.
  private static let encodedBytes = text("encoded bytes", like: "AQID") {
    $0.allSatisfy { $0.isLetter || $0.isDigit || "+/-_=".utf8.contains($0) }
  }

  /// Schemas cite RFC 3339 for each of its forms, so the name decides only what is made up.
  private static func anyTime(named name: String) -> ScalarSpecification {
    text("a date or a time of RFC 3339,", like: exampleOfTime(named: name)) { text in
      TimeText.isDateTime(text) || TimeText.isDate(text) || TimeText.isTime(text) || TimeText.isLocalDateTime(text)
        || TimeText.isLocalTime(text) || TimeText.isDuration(text)
    }
  }

  private static func exampleOfTime(named name: String) -> String {
    let offset = name.hasPrefix("local") || name.hasPrefix("naive") ? "" : "Z"
    if name.hasSuffix("date") { return "2025-01-31" }
    if name.hasSuffix("duration") { return "PT1H" }
    let isTimeOfDay = name.hasSuffix("time") && !name.hasSuffix("datetime") && name != "time"
    return (isTimeOfDay ? "" : "2025-01-31T") + "09:30:00" + offset
  }

  private init(_ format: ScalarFormat, style: ScalarStyle) {
    self.init(phrase: format.phrase, hasStrings: format.hasStrings, style: style) { format.accepts($0) }
  }

  private static func string(like example: String) -> ScalarSpecification {
    text("a string", like: example) { _ in true }
  }

  private static func text(_ noun: String, like example: String, _ fits: @escaping @Sendable ([UInt8]) -> Bool) -> Self
  {
    text("\(noun) such as \(Value(example).json)", style: .constant(Value(example)), fits)
  }

  private static func text(_ phrase: String, style: ScalarStyle, _ fits: @escaping @Sendable ([UInt8]) -> Bool) -> Self
  {
    Self(phrase: phrase, style: style) { $0.string.map { fits(Array($0.utf8)) } == true }
  }

  private static func integer<Number: FixedWidthInteger & Sendable>(_ range: ClosedRange<Number>) -> Self {
    let isWide = range.upperBound >= Int32.max
    return Self(
      phrase: "a whole number from \(range.lowerBound) to \(range.upperBound)", hasStrings: false,
      style: isWide ? .integer : .constant(Value(1)), identifierStyle: isWide ? .numericIdentifier : nil
    ) { $0.canonicalNumber.flatMap { Number($0) }.map(range.contains) == true }
  }
}

extension Name {
  static let specifiedBy = Name("specifiedBy")
  static let url = Name("url")
}
