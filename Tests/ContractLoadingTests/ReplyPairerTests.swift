import ContractBase
import ContractFiles
import TestSupport
import Testing

@testable import ContractCore
@testable import ContractEngine
@testable import ContractLoading

/// `ReplyPairer`, and through it `ReplyClassifier` and `OperationChooser`.
struct ReplyPairerTests {
  private static let operations = """
    query HeroName { hero { name } }
    query HeroDetails { hero { id name appearsIn } }
    query LeadName { hero { name } }
    query Count { count }
    """

  private let pairer: ReplyPairer

  init() throws {
    let sandbox = try Sandbox(["app.graphql": Self.operations])
    let files = try FileScanner.survey([sandbox.root.path], suffixes: ["graphql"]).entries
    pairer = ReplyPairer(Project(schema: Fixture.schema, catalog: OperationCatalog(files), settings: .detached))
  }

  private func pair(
    _ text: String, named name: String = "a", as form: Pairing.Form = .fixture, byChance: Bool = false
  )
    -> Pairing
  {
    let body: FoundReply.Content
    do { body = .json(try Fixture.json(text)) } catch { body = .broken(Finding(error), text: Array(text.utf8)) }
    return pairer.pair(
      FoundReply(
        form: form, name: name, location: .line(1, of: "a.json"), body: body, hints: [name, "folder"],
        mayBeChance: byChance))
  }

  private func outcome(_ pairing: Pairing) -> String {
    switch pairing.subject {
    case .reply: pairing.operation?.operation.title ?? "schema"
    case .uncheckable(let finding): pairing.isForeign ? "foreign" : finding.code.rawValue
    case .unrelated: "unrelated"
    }
  }

  @Test(arguments: [
    (#"{"data":{"count":1}}"#, "Count"),
    (#"{"data":{"count":1},"status":200}"#, "Count"),
    (#"{"data":{"featureFlag":true}}"#, "schema"),
    (#"{"data":{"__schema":{"types":[]}}}"#, "unrelated"),
    (#"{"data":{"villain":1}}"#, "unpaired-reply"),
    (#"{"data":{"villain":1},"status":200}"#, "unrelated"),
    (#"{"data":{"villain":{"__typename":"V"}},"status":200}"#, "unpaired-reply"),
    (#"{"data":{"type":"book","attributes":{}}}"#, "foreign"),
    (#"{"data":{"count":1,"a":1,"b":2},"status":200}"#, "unpaired-reply"),
  ])
  func rootKeysTellAReplyFromOtherJSON(text: String, expected: String) { #expect(outcome(pair(text)) == expected) }

  @Test(arguments: [
    (#"{"errors":[{"message":"no"}]}"#, "schema"),
    (#"{"data":null,"errors":[{"message":"no","path":["count"]}]}"#, "Count"),
    (#"{"data":null}"#, "schema"),
    (#"{"errors":null}"#, "unrelated"),
    (#"{"errors":[{"message":"no"}],"status":500}"#, "unrelated"),
    (#"{"errors":[{"title":"no"}]}"#, "foreign"),
    (#"{"errors":[{"code":7}]}"#, "foreign"),
    (#"{"errors":["no"]}"#, "foreign"),
    (#"{"data":[1]}"#, "foreign"),
    (#"{"data":{}}"#, "unpaired-reply"),
  ])
  func aBodyWithNoRootKeyIsToldByItsShape(text: String, expected: String) { #expect(outcome(pair(text)) == expected) }

  @Test(arguments: [
    (#"{"count":1}"#, Pairing.Form.fixture, "Count"),
    (#"{"count":1}"#, .dictionary, "unrelated"),
    (#"{"hero":{"name":"R2"}}"#, .dictionary, "HeroName"),
    (#"{"__typename":"Ship","hero":{"name":"R2"}}"#, .fixture, "unrelated"),
    (#"{"hero":{"name":"R2","a":1,"b":2,"c":3}}"#, .fixture, "unpaired-reply"),
    (#"{"hero":{"name":"R2","a":1,"b":2,"c":3}}"#, .string, "unrelated"),
    ("[1]", .fixture, "unrelated"),
  ])
  func jsonWithNoEnvelopeNeedsAnOperationThatExplainsIt(text: String, form: Pairing.Form, expected: String) {
    #expect(outcome(pair(text, as: form)) == expected)
  }

  @Test func onlyAFixtureIsBlamedForHavingNoEnvelope() {
    let text = #"{"hero":{"name":"R2"}}"#
    #expect(pair(text).findings.map(\.code) == [.noEnvelope])
    #expect(pair(text, as: .dictionary).findings.isEmpty)
    #expect(pair(text, as: .dictionary).isGuessed)
  }

  @Test(arguments: [
    (#"{"data":{"count":}}"#, Pairing.Form.string, "invalid-json", true),
    (#"{"data":{"villain":}}"#, .fixture, "invalid-json", false),
    (#"{"data":{"villain":}}"#, .string, "unrelated", false),
    (#"{"villain":}"#, .fixture, "foreign", false),
  ])
  func brokenJSONIsReportedIfItMayBeAReply(text: String, form: Pairing.Form, expected: String, isOfService: Bool) {
    #expect(outcome(pair(text, as: form)) == expected)
    #expect(pair(text, as: form).isOfService == isOfService)
  }

  @Test(arguments: [
    (#"{"data":{"hero":{"name":"R2"}}}"#, "HeroName"), (#"{"errors":[{"message":"no"}]}"#, "schema"),
    (#"{"data":{"count":1}}"#, "unrelated"), (#"{"data":{"villain":1}}"#, "unrelated"),
    (#"{"data":null}"#, "unrelated"),
  ])
  func whatMayBeChanceNeedsMoreThanARootKey(text: String, expected: String) {
    #expect(outcome(pair(text, as: .dictionary, byChance: true)) == expected)
  }

  @Test(arguments: [
    (#"{"data":{"hero":{"id":"1","name":"R2","appearsIn":[]}}}"#, "a", "HeroDetails"),
    (#"{"data":{"hero":{"name":"R2"}}}"#, "testLead", "LeadName"),
    (#"{"data":{"hero":{"name":"R2"}}}"#, "hero_details_response", "HeroDetails"),
    (#"{"data":{"villain":1}}"#, "HeroDetails", "HeroDetails"),
    (#"{"villain":1}"#, "HeroDetails", "unpaired-reply"),
    (#"{"villain":1}"#, "count", "unrelated"),
  ])
  func aNameOutweighsKeys(text: String, name: String, expected: String) {
    #expect(outcome(pair(text, named: name)) == expected)
  }

  @Test func operationsThatFitAlikeAreRivals() {
    #expect(pair(#"{"data":{"hero":{"name":"R2"}}}"#).rivals.map(\.operation.title) == ["LeadName"])
  }

  @Test func keysThatNoOperationSelectsAreCheckedAgainstTheSchema() {
    let pairing = pair(#"{"data":{"count":1,"human":{"id":"1","rank":"high"}}}"#)
    #expect(!pairing.isMostlyExplained)
    #expect(pairing.findings.map(\.brief) == ["unpaired-reply", "wrong-type data.human.rank"])
  }

  @Test func standingRisesWithTheEvidence() {
    let texts = [
      "[1]", #"{"data":{"villain":1}}"#, #"{"data":{"count":}}"#, #"{"data":{"count":"x"}}"#, #"{"data":{"count":1}}"#,
    ]
    for (lower, higher) in zip(texts, texts.dropFirst()) { #expect(pair(lower).standing < pair(higher).standing) }
  }
}
