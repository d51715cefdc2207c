import ContractBase

extension ScalarStyle {
  /// The scalars of Hasura, PostGraphile, AppSync and graphql-scalars whose form their words don't give away, by their
  /// names in lower case.
  static let wellKnown: [String: ScalarStyle] = {
    var styles: [String: ScalarStyle] = ["cursor": .identifier, "void": .constant(Value(.null))]
    for (names, value) in forms {
      for name in names.split(separator: " ") { styles[String(name)] = .constant(value) }
    }
    return styles
  }()

  /// Addresses are those that are set aside for documentation.
  private static let forms: KeyValuePairs<String, Value> = [
    "inet internetaddress ip ipv4 ipaddress awsipaddress": Value("192.0.2.1"), "ipv6": Value("2001:db8::1"),
    "cidr": Value("192.0.2.0/24"), "mac macaddr macaddress": Value("00:00:5e:00:53:01"),
    "timetz": Value("09:30:00+00"), "interval": Value("01:00:00"), "bytea": Value("\\x010203"),
    "localtime localendtime": Value("09:30:00"), "localdatetime": Value("2025-01-31T09:30:00"),
    "utcoffset": Value("+01:00"), "timezone": Value("UTC"), "iso8601duration": Value("PT1H"),
    "bigfloat": Value("1.5"), "negativefloat nonpositivefloat": Value(.number("-1.5")),
    "latitude": Value(.number("51.5")), "longitude": Value(.number("-0.1")), "port": Value(8080),
    "uscurrency": Value("$9.99"), "countrycode": Value("US"), "countryname": Value("Canada"),
    "postalcode": Value("10001"), "hexadecimal": Value("0a1b2c"), "hexcolorcode": Value("#336699"),
    "rgb": Value("rgb(51, 102, 153)"), "rgba": Value("rgba(51, 102, 153, 0.5)"),
    "hsl": Value("hsl(210, 50%, 40%)"), "hsla": Value("hsla(210, 50%, 40%, 0.5)"),
    "isbn": Value("978-3-16-148410-0"), "iban": Value("GB82WEST12345698765432"), "semver": Value("1.0.0"),
    "accountnumber": Value("000123456789"), "routingnumber": Value("111000025"), "did": Value("did:example:1"),
    "deweydecimal": Value("823.7"), "lccsubclass": Value("PR"), "ipcpatent": Value("G06F 12/803"),
    "sessn": Value("8112189876"), "jwt": Value("e30.e30.c2ln"),
    "geojson geometry geography": Value(object: ["type": Value("Point"), "coordinates": Value([Value(1), Value(1)])]),
  ]
}
