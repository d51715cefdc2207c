import ContractBase
import Testing

@testable import ContractCore

struct RedactorTests {
  private func redactor(_ value: String) -> Redactor { Redactor([Header("Authorization", value)]) }

  @Test(arguments: [
    ("sent Bearer open/sesame1.", "sent [hidden]."), ("open/sesame1", "[hidden]"), ("OPEN/SESAME1", "[hidden]"),
    ("open%2Fsesame1", "[hidden]"), ("open%252Fsesame1", "[hidden]"), (#"open\/sesame1"#, "[hidden]"),
    (#"open\u002fsesame1"#, "[hidden]"), ("open&#47;sesame1", "[hidden]"), ("open/ses…", "[hidden]…"),
    ("open/sesame1 open/sesame1", "[hidden] [hidden]"), ("open/door", "open/door"), ("a Bearer", "a Bearer"),
  ])
  func anEchoIsHiddenHoweverItIsSpelled(text: String, expected: String) {
    #expect(redactor("Bearer open/sesame1").redact(text) == expected)
  }

  @Test(arguments: [
    ("sessionName=cookievalue; a=b", "sessionName is cookievalue", "sessionName is [hidden]"),
    ("Basic dXNlcjpsb25ncGFzc3dvcmQ=", "user has longpassword", "user has [hidden]"),
    ("with%20a%20space", "with a space", "[hidden]"),
  ])
  func thePartsOfAHeaderAreSecretsToo(header: String, text: String, expected: String) {
    #expect(redactor(header).redact(text) == expected)
  }

  @Test(arguments: [("is abc.", "is [hidden]."), ("abcdef", "abcdef"), ("xabc", "xabc"), ("ABC", "ABC")])
  func aShortValueIsHiddenOnlyAsAWholeWord(text: String, expected: String) {
    #expect(redactor("abc").redact(text) == expected)
  }

  @Test(arguments: [
    (#"password is "password""#, #"password is "[hidden]""#), (#"{"password":1}"#, #"{"password":1}"#),
    ("found the number 12345678, not 12345678", "found the number [hidden], not 12345678"),
    (#"cut "password"#, #"cut "[hidden]"#),
  ])
  func inOurOwnMessageOnlyQuotedValuesAreHidden(message: String, expected: String) {
    #expect(Redactor(credentials: [Value("password"), Value(12_345_678)]).redactQuotations(in: message) == expected)
  }

  @Test func maskingKeepsLengthsAndKeys() {
    #expect(redactor("password").mask(Array(#"{"password":"password"}"#.utf8)).text == #"{"password":"********"}"#)
  }

  @Test(arguments: [("abc", false, false), ("onlylettersbutverylong", true, false), ("0123456789abcdef", true, true)])
  func valuesThatMayBeChanceCanBeIgnored(value: String, isLong: Bool, isToken: Bool) {
    #expect(redactor(value).ignoringShortValues.isEmpty == !isLong)
    #expect(redactor(value).ignoringAllButTokens.isEmpty == !isToken)
  }
}
