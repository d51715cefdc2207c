/// The one rule for which names say that their value is a credential. `docs/reference/secrets.md` gives it in words.
package enum Credential {
  /// What stands for a value that is withheld.
  package static let mark = "[hidden]"

  /// A last word may end in one of these, as `userpassword` does.
  private static let nouns = ["password", "passwd", "passphrase", "passcode", "secret", "token", "credential"]
  /// The last word, or the last two as one.
  private static let endings = Set(
    ["pwd", "pin", "otp", "totp", "jwt", "cvv", "cvc", "authorization", "cookie", "bearer"]
      + ["api", "secret", "private", "access", "auth", "signing", "encryption", "license", "session"].map { $0 + "key" }
      + ["auth", "authorization", "access", "verification", "recovery", "security", "pass", "pin", "otp", "mfa"]
      .map { $0 + "code" } + ["pass", "seed", "recovery"].map { $0 + "phrase" })
  /// These are a credential only as the whole name.
  private static let wholeNames: Set = ["pass"]
  private static let pageTokens = Set(
    ["page", "paging", "pagination", "next", "prev", "previous", "continuation", "cursor", "sync"].map { $0 + "token" })
  /// A first word that makes the name a question or a count.
  private static let openings: Set = ["is", "has", "can", "should", "needs", "requires", "min", "max", "num", "total"]
  /// Last words that leave a name's meaning as it is, as in `passwordConfirmation`.
  private static let forms: Set = [
    "value", "string", "text", "raw", "hash", "confirm", "confirmation", "again", "old", "new", "current",
  ]
  /// Names that say nothing alone, and so take the meaning of what holds them, as in `token { value }`.
  private static let parts = forms.union(["key", "code", "plaintext", "access", "refresh"])
  private static let headerWords = ["auth", "cookie", "token", "key", "secret", "session", "pass", "csrf", "jwt"]

  /// The last three letters of every word above, which most names lack. A server asks about each variable's name.
  private static let lastLetters: [Bool] = {
    var table = [Bool](repeating: false, count: 1 << 15)
    for word in nouns + endings + wholeNames { table[word.utf8.reduce(0, shift)] = true }
    return table
  }()

  private static func shift(_ letters: Int, in byte: UInt8) -> Int { (letters << 5 | Int(byte & 31)) & 0x7FFF }

  package static func isNamed(_ name: some Collection<UInt8>) -> Bool {
    let table = lastLetters
    var letters = 0
    for byte in name {
      letters = shift(letters, in: byte)
      if table[letters] { return isNamed(words: name.text.lowercasedWords) }
    }
    return false
  }

  private static func isNamed(words all: [String]) -> Bool {
    var words = all.map { String($0.prefix { !$0.isNumber }) }.filter { !$0.isEmpty }
    while let last = words.last, forms.contains(last) { words.removeLast() }
    guard let first = words.first, var last = words.popLast(), !openings.contains(first) else { return false }
    if words.isEmpty, wholeNames.contains(last) { return true }
    if last.hasSuffix("s") { last.removeLast() }
    let tails = [last, (words.last ?? "") + last]
    guard !tails.contains(where: pageTokens.contains), !last.hasSuffix("pagetoken") else { return false }
    return nouns.contains(where: last.hasSuffix) || tails.contains(where: endings.contains)
  }

  /// Whether an argument of this name says which page is wanted.
  package static func isCursor(_ name: Name) -> Bool {
    let words = name.description.lowercasedWords
    return ["after", "before", "cursor"].contains(words.last) || pageTokens.contains(words.suffix(2).joined())
  }

  /// A header's value is never needed in a report, so here a part of a word is enough.
  package static func isHeader(named name: String) -> Bool {
    isNamed(name.utf8) || headerWords.contains(where: name.utf8.map(\.lowercased).contains)
  }

  fileprivate static func isPart(_ name: Name) -> Bool { parts.contains(name.description) }
}

extension Name {
  package var isCredential: Bool { Credential.isNamed(utf8) }

  /// For an argument or a subfield of a field, whose own name may be a credential's.
  package func isCredential(inCredential: Bool) -> Bool { isCredential || (inCredential && Credential.isPart(self)) }
}

extension Value {
  /// Whether it is a price or a count, as a number under `inputTokens` is, whatever its name says.
  package func isAmount(named name: Name) -> Bool {
    number != nil && (integer == nil || name.description.hasSuffix("okens"))
  }

  /// For a string with a credential inside it, as in a URL's query or in JSON text: the string with that masked.
  package var maskingInnerCredentials: Value? {
    guard let text = string, text.utf8.contains(where: { $0 == ":" || $0 == "=" }), case let bytes = Array(text.utf8),
      case let masked = CredentialMask.apply(to: bytes, hasPlainValues: false), masked != bytes
    else { return nil }
    return Value(.string(masked.text), span)
  }

  /// What stands for a string or a number that is withheld. It is of the same kind.
  package var withheld: Value { Value(number == nil ? .string(Credential.mark) : .number("0"), span) }

  /// As `summary`, but with only the kind of the value if one of the names that it goes by is a credential's.
  package func summary(named names: [Name?]) -> String {
    guard names.contains(where: { $0?.isCredential == true }) else { return summary }
    return switch kind {
    case .string: "a string"
    case .number: "a number"
    case .enumValue: "an enum value"
    default: summary
    }
  }
}
