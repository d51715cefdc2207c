import ContractBase

/// The forms of RFC 3339, section 5.6.
enum TimeText {
  @Sendable static func isDate(_ text: [UInt8]) -> Bool {
    guard ScalarFormat.fits(text, "9999-99-99") else { return false }
    let (year, month, day) = (number(text[0..<4]), number(text[5..<7]), number(text[8..<10]))
    let isLeap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
    let days = month == 2 ? (isLeap ? 29 : 28) : [4, 6, 9, 11].contains(month) ? 30 : 31
    return (1...12).contains(month) && (1...days).contains(day)
  }

  @Sendable static func isDateTime(_ text: [UInt8]) -> Bool { timeAfterDate(in: text).map(isTime) == true }

  @Sendable static func isLocalDateTime(_ text: [UInt8]) -> Bool { timeAfterDate(in: text).map(isLocalTime) == true }

  @Sendable static func isLocalTime(_ text: [UInt8]) -> Bool { offsetAfterTime(in: text)?.isEmpty == true }

  @Sendable static func isTime(_ text: [UInt8]) -> Bool {
    guard let zone = offsetAfterTime(in: text) else { return false }
    if ScalarFormat.fits(zone, "Z") || ScalarFormat.fits(zone, "z") { return true }
    return (ScalarFormat.fits(zone, "+99:99") || ScalarFormat.fits(zone, "-99:99"))
      && number(zone.dropFirst().prefix(2)) < 24 && number(zone.suffix(2)) < 60
  }

  /// ISO 8601's, as in appendix A. Its variants differ in their signs, fractions and units, so it takes them all.
  @Sendable static func isDuration(_ text: [UInt8]) -> Bool {
    let rest = text.drop { $0 == "-" || $0 == "+" }
    return rest.first == UInt8(ascii: "P") && rest.contains(where: \.isDigit) && rest.last?.isLetter == true
      && rest.dropFirst().allSatisfy { $0.isDigit || "YMWDTHS.,+-".utf8.contains($0) }
  }

  private static func timeAfterDate(in text: [UInt8]) -> [UInt8]? {
    text.count > 11 && isDate(Array(text[..<10])) && text[10] | 0x20 == "t" ? Array(text[11...]) : nil
  }

  private static func offsetAfterTime(in text: [UInt8]) -> ArraySlice<UInt8>? {
    guard ScalarFormat.fits(text.prefix(8), "99:99:99"), number(text[0..<2]) < 24, number(text[3..<5]) < 60,
      number(text[6..<8]) <= 60
    else { return nil }
    return text.count > 9 && text[8] == "." && text[9].isDigit ? text[9...].drop(while: \.isDigit) : text[8...]
  }

  private static func number(_ digits: ArraySlice<UInt8>) -> Int { digits.reduce(0) { $0 * 10 + Int($1 - 0x30) } }
}
