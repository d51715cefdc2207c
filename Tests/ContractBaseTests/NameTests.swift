import ContractBase
import Testing

struct NameTests {
  @Test func aTransientNameIsTheSameAsAnyOtherOfItsSpelling() {
    #expect(Name("transientThenKept", lifetime: .transient) == Name("transientThenKept"))
  }

  @Test(arguments: [("onlyTransient", false), ("alsoPermanent", true)])
  func onlyAPermanentSpellingLasts(text: String, isPermanent: Bool) {
    withExtendedLifetime(Name(text, lifetime: .transient)) { if isPermanent { _ = Name(text) } }
    #expect(Name(known: text)?.description == (isPermanent ? text : nil))
  }

  @Test func aKeyOutlivesTheTextThatItWasReadFrom() throws {
    func key() throws -> Name? {
      let source = Source(path: "request", bytes: Array(#"{"onlyInThisRequest":1}"#.utf8), nameLifetime: .transient)
      return try JSONParser.parse(source).root.members?.first?.key
    }
    #expect(try key()?.description == "onlyInThisRequest")
  }

  @Test func bytesOutliveTheirName() {
    let bytes = Name("onlyItsBytesAreKept", lifetime: .transient).utf8
    #expect(Array(bytes) == Array("onlyItsBytesAreKept".utf8))
  }

  @Test func freeingNamesLeavesThoseBetweenThemToBeFound() {
    var names: [Name?] = (0..<20_000).map { Name("between\($0)", lifetime: .transient) }
    for index in stride(from: 1, to: names.count, by: 2) { names[index] = nil }
    #expect(
      stride(from: 0, to: names.count, by: 2).allSatisfy { Name("between\($0)", lifetime: .transient) == names[$0] })
  }
}
