import ContractBase
import Testing

struct CredentialTests {
  @Test(arguments: [
    "password", "newPassword", "user_password", "PASSWORD", "userpassword", "password2", "passwordConfirmation", "pwd",
    "pass", "token", "accessToken", "refresh_token", "pageAccessToken", "tokens", "clientSecret", "credentials",
    "apiKey", "APIKey", "API_KEY", "apikey", "x-api-key", "privateKey", "secretAccessKey", "otp", "pin", "cardCVV",
    "verificationCode", "passCode", "seedPhrase", "authorization", "idJWT",
  ])
  func aCredentialIsKnownByItsWords(name: String) { #expect(Name(name).isCredential) }

  @Test(arguments: [
    "nextPageToken", "page_token", "pagetoken", "nextToken", "continuationToken", "tokenCount", "tokenType",
    "maxTokens", "author", "keyword", "key", "publicKey", "sortKey", "hasPassword", "isSecret", "passenger",
    "boardingPass", "passwordHint", "secretary", "spin", "shipping", "code", "countryCode", "value", "", "_", "2",
  ])
  func otherNamesAreNoCredentials(name: String) { #expect(!Name(name).isCredential) }

  @Test(arguments: [
    (#"{"token": "a\"b", "name": "c"}"#, #"{"token": "****", "name": "c"}"#),
    (#"logIn(password: "abc", pin: 12)"#, #"logIn(password: "***", pin: **)"#),
    (#""logIn(password: \"abc\") { a }""#, #""logIn(password: \"***\") { a }""#),
    (#"f(secret: """a"b""")"#, #"f(secret: """***""")"#),
    (#"query ($token: String! = "abc")"#, #"query ($token: String! = "***")"#),
    (#"let apiKey: String = "abc""#, #"let apiKey: String = "***""#),
    (#"{"tokens": ["a", "b"], "n": 1}"#, #"{"tokens": ["*", "*"], "n": 1}"#),
    (#"{"token": "cut sho"#, #"{"token": "*******"#),
    ("get /a?api_key=abc&page=2", "get /a?api_key=***&page=2"),
    ("logIn(password: String!): Token", "logIn(password: String!): Token"),
    ("token: accessToken password:", "token: accessToken password:"),
  ])
  func aMaskCoversValuesAndNoTypes(line: String, masked: String) {
    #expect(CredentialMask.apply(to: Array(line.utf8), hasPlainValues: false).text == masked)
  }

  @Test(arguments: [
    ("{ password: a b, id: 1 }", "{ password: ***, id: 1 }"), ("Authorization: Bearer x", "Authorization: ********"),
    ("token: null", "token: null"), ("token: [a, b]", "token: [*, *]"), ("token: [", "token: ["), ("token:", "token:"),
    ("query: query ($pin: Int) { a(pin: $pin) }", "query: query ($pin: Int) { a(pin: $pin) }"),
  ])
  func aMaskCoversPlainYAML(line: String, masked: String) {
    #expect(CredentialMask.apply(to: Array(line.utf8), hasPlainValues: true).text == masked)
  }

  @Test func aMaskKeepsTheLengthOfALineThatIsCutAnywhere() {
    let line = Array(##"a?token=b "pin": [1, \"c\", #"d"#] $secret: [T!] = """e\"""##.utf8)
    for start in line.indices {
      for end in start...line.count {
        #expect(CredentialMask.apply(to: Array(line[start..<end]), hasPlainValues: true).count == end - start)
      }
    }
  }
}
