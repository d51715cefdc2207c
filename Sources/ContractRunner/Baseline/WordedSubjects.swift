import ContractBase
import Foundation

/// Reads the subjects that baselines may hold as whole messages.
///
/// The first release stored a finding's message where it had no path and no coordinate. These patterns are that
/// release's words, so they stay as they are when a message changes.
enum WordedSubjects {
  /// Follows the subject of an error whose code is a warning's.
  static let errorMark = " (error)"
  /// Follows that of a warning whose code is an error's.
  static let warningMark = " (advice)"
  /// Earlier releases' mark for the same. What they warned of may be an error now, so it covers both.
  static let formerWarningMark = " (warning)"

  /// A message, and the subject that it stands for, in which `$1` is the first group.
  private struct Wording: Sendable {
    let pattern: String
    var subject = "$1"
  }

  private static let replay = "this contract's own request wasn't answered as it says: "

  private static let wordings: [FindingCode: [Wording]] = [
    .missingFile: [Wording(pattern: "(?:[^/]*/)*([^/]*?) doesn't exist")],
    .unknownKey: [Wording(pattern: ".*? has no key (.*?)(?:; did you mean .*|; expected .*)?$")],
    .invalidJSON: [Wording(pattern: "this isn't JSON: ", subject: "")],
    .trailingComma: [Wording(pattern: "(?:in the live reply, )?JSON allows no comma", subject: "")],
    .unknownOperation: [
      Wording(pattern: #"the app has no operation named (\w+)"#),
      Wording(pattern: #"(\w+) may be in "#, subject: "$1" + formerWarningMark),
    ],
    .unmatchedSelector: [Wording(pattern: "this selector matches none", subject: "")],
    .unreachableContract: [Wording(pattern: "(.*) always answers first, so this contract never does")],
    .unsupportedFeature: [Wording(pattern: #"this reply needs (\w+)"#)],
    .replayFailed: [
      Wording(pattern: replay + "it failed", subject: "failure"),
      Wording(pattern: replay + "it didn't fail", subject: "success"),
      Wording(pattern: replay + "its (status|header|body)"), Wording(pattern: replay + "no reply", subject: "silence"),
    ],
    .unknownVariable: [Wording(pattern: #".* has no variable (\$.*?)(?:; did you mean .*|; expected .*)?$"#)],
    .invalidVariable: [Wording(pattern: #"(\$\w+) doesn't fit: "#)],
    .staleLock: [Wording(pattern: ".* so changes there go unnoticed", subject: "")],
    .providerFailed: [
      Wording(
        pattern: #"\S+ gave no data: it answered (\d+) and said: (.*?)(?:; pass credentials with --header)?$"#,
        subject: "$1 $2"),
      Wording(pattern: #"\S+ gave no data: it answered (\d+)"#),
      Wording(pattern: #"\S+ gave no data: "#, subject: ""),
    ],
    .providerErrors: [Wording(pattern: "in the live reply, it has errors beside its data: (.*)")],
    .nonExecutableDefinition: [Wording(pattern: "a document of operations", subject: "")],
    .duplicateOperationName: [
      Wording(pattern: #"(?:two operations are|another file also has an operation) named (\w+)"#)
    ],
    .anonymousOperationNotAlone: [Wording(pattern: "an operation with no name", subject: "")],
    .subscriptionRootField: [
      Wording(pattern: #"(@?\w+) can't "#), Wording(pattern: #"a subscription takes one .* and (\w+)"#),
      Wording(pattern: "this subscription selects no", subject: ""),
    ],
    .conflictingFields: [Wording(pattern: #"the key (\w+) "#)],
    .duplicateArgument: [Wording(pattern: #"the argument (\w+) "#)],
    .duplicateFragmentName: [Wording(pattern: #"two (?:different )?fragments are named (\w+)"#)],
    .unusedFragment: [Wording(pattern: #"no operation uses the fragment (\w+)"#)],
    .fragmentCycle: [Wording(pattern: #"the fragment (\w+) "#)],
    .invalidValue: [Wording(pattern: #"(\S+) (?:takes|can't be) "#)],
    .duplicateInputField: [Wording(pattern: #"the field (\w+) "#)],
    .duplicateVariable: [Wording(pattern: #"(\$\w+) is defined twice"#)],
    .undefinedVariable: [Wording(pattern: #".* doesn't define (\$\w+)"#)],
    .unusedVariable: [Wording(pattern: #".* never uses (\$\w+)"#)],
  ]

  private static let expressions = Locked<[String: NSRegularExpression]>([:])

  /// The subject that a stored one stands for, which is itself unless it is a message.
  static func subject(_ stored: String, of code: FindingCode) -> String {
    let isMarked = stored.hasSuffix(errorMark)
    let text = isMarked ? String(stored.dropLast(errorMark.count)) : stored
    let range = NSRange(location: 0, length: text.utf16.count)
    for wording in wordings[code] ?? [] {
      guard let expression = expression(wording.pattern),
        let match = expression.firstMatch(in: text, options: .anchored, range: range)
      else { continue }
      return expression.replacementString(for: match, in: text, offset: 0, template: wording.subject)
        + (isMarked ? errorMark : "")
    }
    // Any other fault of loading has no subject.
    return code.topic == .file && wordings[code] == nil ? "" : stored
  }

  /// The warnings that an earlier release stored for what is now this error: a stub whose operation lies in unread text,
  /// or an unused fragment in a string that is sent.
  static func formerFaults(for finding: Finding) -> [Baseline.Fault] {
    switch (finding.code, finding.culprit) {
    case (.uncheckedBody, let name?):
      [Baseline.Fault(code: FindingCode.unknownOperation.rawValue, subject: name + formerWarningMark)]
    case (.unusedFragment, let name?): [Baseline.Fault(code: finding.code.rawValue, subject: name)]
    default: []
    }
  }

  private static func expression(_ pattern: String) -> NSRegularExpression? {
    expressions.withLock { known in
      known[pattern] =
        known[pattern] ?? (try? NSRegularExpression(pattern: pattern, options: .dotMatchesLineSeparators))
      return known[pattern]
    }
  }
}
